import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ConnectionNotice } from "../panel/ConnectionNotice.tsx";
import { Button, ErrorNotice, Icon, Prose } from "../panel/controls.tsx";
import { failureOf } from "../shared/errors.ts";
import * as icons from "../shared/icons.ts";
import type { Overview } from "../shared/messages.ts";
import { counted } from "../shared/text.ts";
import type { Check } from "../wire.ts";

const STATES = {
  connected: ["Connected", "good"],
  connecting: ["Connecting", "plain"],
  down: ["Not connected", "bad"],
  none: ["Not connected", "bad"],
} as const;

interface Props extends Overview {
  diagnose(): Promise<Check[]>;
}

export function Connection({
  connection,
  agents,
  counts,
  queued,
  cause,
  diagnose,
}: Props): JSX.Element {
  const isFailing = connection.state === "connected" && Boolean(cause);
  const [label, tone] = isFailing ? ["Not delivering", "bad"] : STATES[connection.state];
  return (
    <>
      <section>
        <div class="title">
          <h2>Connection</h2>
          <span class="badge" data-tone={tone} role="status">
            <Icon path={tone === "good" ? icons.tick : icons.alert} />
            {label}
          </span>
        </div>
        <ConnectionNotice connection={connection} />
        {isFailing && <ErrorNotice text={cause} />}
        {queued > 0 && <p>{counted(queued, "message")} waiting to be sent.</p>}
        {connection.state === "connected" && (
          <p class="muted">
            {counted(counts.open, "open note")}, {counted(counts.questions, "question")},{" "}
            {counts.toCheck} to check.
            {agents.length === 0 && " No agent is running. Notes wait until one starts."}
          </p>
        )}
        {agents.length > 0 && (
          <ul>
            {agents.map(({ id, name, project, watching }) => (
              <li key={id} data-tone="accent">
                <Icon path={icons.spark} />
                <div class="grow">
                  <strong>{name}</strong>
                  <p class="muted">{project ?? "Every project"}</p>
                </div>
                {watching && <span class="muted">Waiting for notes</span>}
              </li>
            ))}
          </ul>
        )}
      </section>
      {connection.state === "connected" && <Diagnosis diagnose={diagnose} />}
    </>
  );
}

function Diagnosis({ diagnose }: Pick<Props, "diagnose">): JSX.Element {
  const [checks, setChecks] = useState<Check[] | string>();
  function run(): void {
    setChecks(undefined);
    diagnose().then(setChecks, (error: unknown) => setChecks(failureOf(error).message));
  }
  useEffect(run, []);
  return (
    <section>
      <div class="title">
        <h2>From browser to agent</h2>
        <Button disabled={!checks} onClick={run}>
          {checks ? "Check again" : "Checking…"}
        </Button>
      </div>
      {typeof checks === "string" && <ErrorNotice text={checks} />}
      {Array.isArray(checks) && (
        <ul>
          {checks.map(({ name, ok, finding, fix }, index) => (
            <li key={index} data-tone={ok ? "good" : "bad"}>
              <span role="img" aria-label={ok ? "Works" : "Broken"}>
                <Icon path={ok ? icons.tick : icons.alert} />
              </span>
              <div>
                <strong class="check-name">{name}</strong>
                <p class="muted">
                  <Prose text={finding} />
                </p>
                {fix && (
                  <p>
                    <Prose text={fix} />
                  </p>
                )}
              </div>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
