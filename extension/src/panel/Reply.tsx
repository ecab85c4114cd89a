// A thread's reply field. Enter sends the text, or if empty accepts a finished note.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { displayStatusOf, isOpen } from "../shared/display-status.ts";
import * as icons from "../shared/icons.ts";
import { joined } from "../shared/text.ts";
import type { Note } from "../wire.ts";
import { usePanel } from "./context.ts";
import { Button, Icon, IconButton } from "./controls.tsx";
import { excess, Field, LengthNotice } from "./Field.tsx";
import { isComposing, isEnter, isPlainEnter } from "./keys.ts";

const STEPS: Record<string, 1 | -1> = { ArrowLeft: -1, ArrowRight: 1 };

interface Props {
  note: Note;
  stepping: boolean;
  refusal?: string;
  onSent(text: string): void;
}

export function Reply({ note, stepping, refusal, onSent }: Props): JSX.Element {
  const { emit, services } = usePanel();
  const [text, setText] = useState("");
  const lastSent = useRef("");
  const { id } = note;
  const isAsked = displayStatusOf(note) === "question";
  const finished = !isOpen(note);
  const words = text.trim();
  // Stepping through a review with Enter must not close a question unanswered.
  const enterAccepts = finished && !isAsked && !words;
  const tooLong = excess(text) > 0;

  // Words that were refused come back to the field.
  useEffect(() => {
    const refused = refusal ? lastSent.current : "";
    void services
      .loadReply(id)
      .then((kept) => setText((typed) => [refused, kept, typed].reduce(joined)));
  }, [id, services, refusal]);

  function write(value: string): void {
    setText(value);
    services.saveReply(id, value);
  }

  function send(): void {
    if (tooLong) return;
    emit({ type: "act", id, action: { kind: finished ? "reopen" : "answer", text: words } });
    onSent((lastSent.current = words));
    write("");
  }

  const accept = () => emit({ type: "act", id, action: { kind: "accept" } });

  function onKeyDown(event: KeyboardEvent): void {
    const by = STEPS[event.key];
    if (words ? isEnter(event) : isPlainEnter(event)) {
      event.preventDefault();
      // A held key must not accept one note after another.
      if (event.repeat) return;
      if (words) send();
      else if (enterAccepts) accept();
    } else if (by && stepping && text === "" && !isComposing(event)) {
      emit({ type: "step", by });
    }
  }

  return (
    <div class="reply">
      <LengthNotice text={text} />
      <div class="reply-box">
        <Field
          label="Reply"
          placeholder={isAsked ? "Answer" : finished ? "Not right yet? Say why" : "Reply"}
          value={text}
          onValue={write}
          onKeyDown={onKeyDown}
        />
        {!finished && (
          <IconButton
            icon={icons.send}
            label="Send"
            keys="Enter"
            primary
            disabled={!words || tooLong}
            onClick={send}
          />
        )}
      </div>
      {finished && (
        <div class="verdict">
          <Button class={words ? "button primary" : "button"} disabled={tooLong} onClick={send}>
            Reopen
            {words && <Icon path={icons.enter} />}
          </Button>
          <Button class={enterAccepts ? "button primary" : "button"} onClick={accept}>
            Accept
            {enterAccepts && <Icon path={icons.enter} />}
          </Button>
        </div>
      )}
    </div>
  );
}
