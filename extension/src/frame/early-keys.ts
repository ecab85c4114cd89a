/**
 * The frame gets the focus a moment before it gets its card. Letters typed in between are kept,
 * and put in the card's field, before any key that would close it.
 */
export function keepEarlyKeys() {
  let showing = false;
  let letters = "";
  /** Whether the card will come with text, which Backspace and Enter then apply to. */
  let isExpected = false;
  let deletions = 0;
  let closer: KeyboardEvent | undefined;
  const hold = (event: KeyboardEvent): void => {
    if (showing || !(letters || isExpected)) return;
    if (event.key === "Backspace" && !letters) deletions++;
    if (event.key === "Backspace") letters = [...letters].slice(0, -1).join("");
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    if (event.shiftKey) letters += "\n";
    else closer ??= event;
  };
  addEventListener("keydown", hold, { capture: true });
  addEventListener("keypress", ({ key }) => {
    if (!showing && [...key].length === 1) letters += key;
  });
  addEventListener("blur", () => (letters = ""));
  return {
    expect: (): void => void (isExpected = true),
    settle(shown: boolean): void {
      for (let left = shown ? deletions : 0; left > 0; left--) {
        document.activeElement?.dispatchEvent(new KeyboardEvent("keydown", { key: "Backspace" }));
        document.execCommand("delete");
      }
      [isExpected, deletions] = [false, 0];
      if (shown && letters) document.execCommand("insertText", false, letters);
      showing = shown;
      letters = "";
      if (shown && closer)
        document.activeElement?.dispatchEvent(new KeyboardEvent("keydown", closer));
      closer = undefined;
    },
  };
}
