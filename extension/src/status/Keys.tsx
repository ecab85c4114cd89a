import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button, ErrorNotice } from "../panel/controls.tsx";
import { capsOf, chordOf } from "../shared/chords.ts";
import {
  ALL_SHORTCUTS,
  customKeys,
  keysOf,
  objectionTo,
  onKeysChange,
  type Shortcut,
  SHORTCUTS,
} from "../shared/shortcuts.ts";
import { storeKeys } from "../shared/stored-keys.ts";

const ALL_OFF = Object.fromEntries(ALL_SHORTCUTS.map((shortcut) => [shortcut, null]));

export function Keys(): JSX.Element {
  const [, redraw] = useState(customKeys);
  useEffect(() => {
    redraw(customKeys);
    return onKeysChange.listen(() => redraw(customKeys));
  }, []);

  return (
    <section class="keys">
      <div class="title">
        <h2>Keys</h2>
        <Button class="link" onClick={() => storeKeys(ALL_OFF)}>
          Turn all off
        </Button>
        <Button class="link" onClick={() => storeKeys({})}>
          Reset all
        </Button>
      </div>
      <p class="muted">
        Click a key, then press the new one. The key that opens the overlay is set on the browser's
        own page of extension shortcuts.
      </p>
      <ul>
        {ALL_SHORTCUTS.map((shortcut) => (
          <Row key={shortcut} shortcut={shortcut} keys={keysOf(shortcut)} />
        ))}
      </ul>
    </section>
  );
}

function Row({ shortcut, keys }: { shortcut: Shortcut; keys: string[] }): JSX.Element {
  const { name } = SHORTCUTS[shortcut];
  const [isRecording, setRecording] = useState(false);
  const [problem, setProblem] = useState<string>();
  const shown = keys.map((key) => capsOf(key).join("+")).join(" or ") || "Off";

  function stop(): void {
    setRecording(false);
    setProblem(undefined);
  }

  function record(event: KeyboardEvent): void {
    if (!isRecording || /^(Tab|Shift|Control|Alt|AltGraph|Meta)$/.test(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") return stop();
    const chord = chordOf(event);
    const objection = objectionTo(shortcut, chord);
    if (objection) return setProblem(objection);
    storeKeys({ ...customKeys, [shortcut]: chord });
    stop();
  }

  return (
    <li>
      <span class="grow">{name}</span>
      {keys.length > 0 && (
        <Button
          class="link"
          aria-label={`Turn off: ${name}`}
          onClick={() => storeKeys({ ...customKeys, [shortcut]: null })}
        >
          Turn off
        </Button>
      )}
      <Button
        aria-label={`${name}: ${isRecording ? "press a key" : shown}`}
        onClick={() => setRecording(true)}
        onKeyDown={record}
        onBlur={stop}
      >
        {isRecording ? "Press a key" : shown}
      </Button>
      <ErrorNotice text={problem} />
    </li>
  );
}
