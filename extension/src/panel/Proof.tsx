// The verification of a fix, with a before-and-after slider.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../shared/text.ts";
import type { Change, Proof } from "../wire.ts";
import { Button, Notice } from "./controls.tsx";
import { usePicture } from "./pictures.tsx";

const CHANGES_SHOWN = 4;

export function ProofBlock({ proof }: { proof: Proof }): JSX.Element {
  const [before, after] = [usePicture(proof.before), usePicture(proof.after)];
  const [all, setAll] = useState(false);
  const { changes, caveats, newErrors } = proof;
  const doubtful =
    ["unchanged", "notCompared"].includes(proof.verdict) || proof.tweaksHold === false;
  return (
    <div class="proof" role="group" aria-label="Check of the fix">
      {before && after && <Slider before={before} after={after} />}
      {doubtful ? (
        <Notice tone="warn">{proof.summary}</Notice>
      ) : (
        changes.length === 0 && <p>{proof.summary}</p>
      )}
      {changes.length > 0 && (
        <dl class="changes">
          {changes.slice(0, all ? undefined : CHANGES_SHOWN).map((change, index) => (
            <ChangeRow key={index} {...change} />
          ))}
        </dl>
      )}
      {changes.length > CHANGES_SHOWN && (
        <Button class="link" onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show all ${changes.length} changes`}
        </Button>
      )}
      {newErrors.length > 0 && (
        <Notice tone="bad">
          {counted(newErrors.length, "new console error")}: {newErrors[0]}
        </Notice>
      )}
      {caveats.map((caveat) => (
        <p key={caveat} class="muted">
          {caveat}
        </p>
      ))}
    </div>
  );
}

function ChangeRow({ property, from = "none", to = "none" }: Change): JSX.Element {
  return (
    <>
      <dt class="clipped">{property}</dt>
      <dd title={`${from} → ${to}`}>
        <del class="clipped">{compact(from)}</del>→<ins class="clipped">{compact(to)}</ins>
      </dd>
    </>
  );
}

/** Opaque colours in hex, which fits the row. */
function compact(value: string): string {
  const hex = (channel: string) => Number(channel).toString(16).padStart(2, "0");
  return value.replace(
    /rgb\((\d+, \d+, \d+)\)/g,
    (_all, channels: string) => `#${channels.split(", ").map(hex).join("")}`,
  );
}

function Slider({ before, after }: { before: string; after: string }): JSX.Element {
  const [split, setSplit] = useState(50);
  return (
    <div>
      <div class="slider" style={{ "--split": `${split}%` }}>
        <img src={after} alt="After the fix" />
        <img src={before} alt="Before the fix" class="before" />
        <input
          type="range"
          step={2}
          value={split}
          aria-label="Compare before and after"
          aria-valuetext={`${split}% before`}
          onInput={(event) => setSplit(event.currentTarget.valueAsNumber)}
        />
        <span class="handle" />
      </div>
      <div class="slider-ends">
        <button type="button" aria-pressed={split === 100} onClick={() => setSplit(100)}>
          Before
        </button>
        <button type="button" aria-pressed={split === 0} onClick={() => setSplit(0)}>
          After
        </button>
      </div>
    </div>
  );
}
