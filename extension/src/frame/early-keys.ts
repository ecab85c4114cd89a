/**
 * The frame gets the focus a moment before it gets its card. Letters typed in between are kept,
 * and put in the card's field.
 */
export function keepEarlyKeys() {
  let showing = false;
  let letters = "";
  addEventListener("keypress", ({ key }) => {
    if (!showing && [...key].length === 1) letters += key;
  });
  addEventListener("blur", () => (letters = ""));
  return {
    settle(shown: boolean): void {
      if (shown && letters) document.execCommand("insertText", false, letters);
      showing = shown;
      letters = "";
    },
  };
}
