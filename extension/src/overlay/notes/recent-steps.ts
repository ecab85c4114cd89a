// The user's last clicks on the page, which tell how they reached what they marked.

import { shownWordsOf } from "../../page/text.ts";
import type { SourceTrail, StepTrail } from "../../wire.ts";
import { captionOf } from "../ui/feedback.ts";

const MAX_STEPS = 5;

export class RecentSteps {
  #steps: { words: string; trail: Promise<SourceTrail> }[] = [];

  constructor(private trailOf: (element: Element) => Promise<SourceTrail>) {}

  /** Never records a field's value. The trail is read now, since the click may remove the element. */
  record(hit: Element): void {
    const clicked = hit.closest("a, button, summary, label, [role]") ?? hit;
    const isField = clicked.matches("input, textarea, select, :read-write");
    const label = clicked.ariaLabel ?? (isField ? "" : shownWordsOf(clicked, 40));
    const words = `click ${captionOf(clicked)}${label && ` "${label}"`}`;
    this.#steps = [...this.#steps, { words, trail: this.trailOf(clicked) }].slice(-MAX_STEPS);
  }

  /** Oldest first. */
  get words(): string[] {
    return this.#steps.map(({ words }) => words);
  }

  async trails(): Promise<StepTrail[]> {
    const trails = await Promise.all(this.#steps.map(({ trail }) => trail));
    return trails.map((trail, step) => ({ step, trail: { ...trail, vocabulary: undefined } }));
  }
}
