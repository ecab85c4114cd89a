// With the extension, the host writes Markdown. This is the short form for when there is none.

import type { SavedDraft } from "../shared/backend.ts";
import type { Draft, Mark } from "../wire.ts";

/** What comes from the page stays text. */
function code(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const [fence, pad] = ["`".repeat(longest + 1), longest ? " " : ""];
  return fence + pad + text.replace(/\s+/g, " ") + pad + fence;
}

function linesOf({ element, quote, tweaks }: Mark): string[] {
  const words = quote?.exact ?? element?.elementText;
  return [
    `- ${element ? code(element.selector) : "Empty space"}${words ? `: ${code(words)}` : ""}`,
    ...tweaks.map(({ property, from, to }) => `  - ${property}: ${code(from)} to ${code(to)}`),
  ];
}

function sectionOf({ number, intent, severity, comment, marks }: Draft): string[] {
  const heading = [`## Note ${number}`, intent, severity].filter(Boolean).join(", ");
  return [heading, comment.trim().replace(/^(?=.)/gm, "> "), marks.flatMap(linesOf).join("\n")];
}

export function markdownOf(urls: string[], drafts: SavedDraft[]): string {
  const blocks = urls.flatMap((url) => [
    `# ${code(url)}`,
    ...drafts.filter((saved) => saved.url === url).flatMap(({ draft }) => sectionOf(draft)),
  ]);
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
