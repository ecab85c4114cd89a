// Finds a note's elements again and reports their state. The host decides the verdict.

import {
  find,
  findAll,
  type Found,
  isBehindClosedLayer,
  isInItsView,
  wasReplaced,
} from "../page/find.ts";
import { layerOf } from "../page/layers.ts";
import { findQuote, quoteOf } from "../page/quote.ts";
import { rectOf } from "../page/rects.ts";
import { selectorOf } from "../page/selector.ts";
import { snapshotOf } from "../page/snapshot.ts";
import { isIgnored, isShown, lineageOf } from "../page/tree.ts";
import { holds, withoutPreviews } from "../page/tweaks/index.ts";
import { viewportNow } from "../page/viewport.ts";
import type { RequestContext } from "../shared/backend.ts";
import { failureOf } from "../shared/errors.ts";
import { isSamePath } from "../shared/page-path.ts";
import type { Finding, Inspection, Mark, Note, Rect, Tile } from "../wire.ts";
import { finishAnimations } from "./animations.ts";
import { isHovered, withoutHover } from "./hover.ts";
import { reveal, scrollPageTo, shareInView, WHOLE, withScrollRestored } from "./scrolling.ts";
import { settle } from "./settle.ts";

const HIDDEN =
  "There is no picture, since the tab is not visible. It will be taken when the person is back.";
const REPLACED =
  "An entry with all new words stands in its place. If the fix reworded all of it, that is the one.";

export interface InspectOptions {
  /** A reload was asked for, and would have spoilt the user's work. */
  reloadRefused?: boolean;
  /** Why the page may not be scrolled, where the caller knows of a reason. */
  noScrollReason?: string;
}

function findingFor(mark: Mark, found: Found | null): Finding {
  if (!mark.element) return { presence: "shown", unmet: [] };
  if (!found)
    return { presence: isBehindClosedLayer(mark.element) ? "notShown" : "gone", unmet: [] };
  const { element, confidence } = found;
  const known = { confidence, selector: selectorOf(element) };
  if (!isShown(element)) {
    // If it alone is hidden, and not what holds it, then hiding it may be the fix.
    const isAlone = element.parentElement && isShown(element.parentElement);
    const snapshot = isAlone ? snapshotOf(element) : undefined;
    return { ...known, presence: "notShown", snapshot, unmet: [] };
  }
  const range = mark.quote && findQuote(mark.quote, element);
  return {
    ...known,
    presence: "shown",
    snapshot: snapshotOf(element),
    quote: range ? quoteOf(range).exact : undefined,
    unmet: mark.tweaks.filter((tweak) => !holds(element, tweak)).map(({ property }) => property),
  };
}

/** Where a mark without an element lies in the viewport now. */
function oldPlace({ marks: [mark], viewport }: Note): Rect | undefined {
  const rect = mark!.element?.rect ?? mark!.crop?.area;
  return (
    rect && {
      ...rect,
      x: rect.x + viewport.scrollX - scrollX,
      y: rect.y + viewport.scrollY - scrollY,
    }
  );
}

async function shareOfPlace(note: Note, element: Element | undefined): Promise<number> {
  if (element) return shareInView(element);
  const { y = 0, h = 0 } = oldPlace(note) ?? {};
  return (Math.min(innerHeight, y + h) - Math.max(0, y)) / Math.min(h, innerHeight) || 0;
}

/** Scrolls as the user had it, so that sticky things stand as before, and further if need be. */
async function bringIntoView(note: Note, element: Element | undefined): Promise<void> {
  const drawn = scrollPageTo(note.viewport.scrollX, note.viewport.scrollY);
  await (element && (await shareInView(element)) < WHOLE ? reveal(element) : drawn);
}

function isUnderModal(element: Element | undefined): boolean {
  const modals = [...document.querySelectorAll(":modal, [aria-modal=true]")];
  const open = modals.filter((modal) => !isIgnored(modal) && isShown(modal));
  return open.length > 0 && !(element && lineageOf(element).some((box) => open.includes(box)));
}

/** A picture of the first mark's place with its finding at that moment, or why there is none. */
async function screenshotOf(
  note: Note,
  found: Found | null,
  context: RequestContext,
  noScrollReason: () => string | undefined,
): Promise<{ photo: Tile; finding: Finding; hovered: boolean } | string> {
  const element = found?.element;
  if (document.hidden) return HIDDEN;
  if (isUnderModal(element)) return "There is no picture, since a dialog is open over it.";
  return withScrollRestored(async () => {
    const share = await shareOfPlace(note, element);
    const reason = share < WHOLE ? noScrollReason() : undefined;
    if (reason && share <= 0)
      return `There is no picture: it is out of view, and was not scrolled to because ${reason}.`;
    if (!reason && share < WHOLE) await bringIntoView(note, element);
    // A menu that hovering holds open would close.
    const mayUnhover = element && isHovered(element) && !layerOf(element) && !noScrollReason();
    const rehover = mayUnhover ? await withoutHover() : undefined;
    try {
      const { measured, ...picture } = await context.screenshot(() => ({
        finding: {
          ...findingFor(note.marks[0]!, found),
          rect: element ? rectOf(element) : oldPlace(note),
        },
        hovered: !!element?.matches(":hover"),
        area: { x: 0, y: 0, w: innerWidth, h: innerHeight },
      }));
      const { area, ...seen } = measured;
      return { photo: { ...picture, area }, ...seen };
    } catch (error) {
      if (failureOf(error).code === "hidden") return HIDDEN;
      throw error;
    } finally {
      rehover?.();
    }
  });
}

/** Under another query or anchor, only its element can show that this is the note's view. */
function isOnPage({ url, marks: [mark] }: Note, pageUrl: string): boolean {
  if (url === pageUrl) return true;
  const found = isSamePath(url, pageUrl) && mark!.element && find(mark!.element);
  return Boolean(found && isInItsView(mark!.element!, found.element, url));
}

async function inspectNote(
  note: Note,
  context: RequestContext,
  options: InspectOptions,
): Promise<Inspection> {
  const noScrollReason = () => options.noScrollReason ?? context.whyNotDisturb();
  const caveats: string[] = [];
  const report = (findings: Finding[], photo?: Tile): Inspection => ({
    tabUrl: context.url,
    viewport: viewportNow(),
    findings,
    photo,
    console: context.problems(),
    caveats,
  });
  if (options.reloadRefused) {
    const reason = isSamePath(context.url, note.url)
      ? noScrollReason()
      : "it is not the note's page";
    caveats.push(`The page was not reloaded, because ${reason ?? "the person was using it"}.`);
  }
  const marked = note.marks.flatMap(({ element }) => element ?? []);
  const isSettled = await settle(context.deadline, () => !marked[0] || find(marked[0]) !== null);
  if (document.hidden) finishAnimations();
  if (!isSettled) caveats.push("The page was still changing.");
  if (!isOnPage(note, context.url)) {
    caveats.push("The tab shows another page than the note was made on.");
    return report(note.marks.map(() => ({ presence: "notShown", unmet: [] })));
  }

  const all = await findAll(marked);
  const found = note.marks.map(({ element }) => (element && all.shift()) ?? null);
  const findings = note.marks.map((mark, index) => findingFor(mark, found[index]!));
  if (findings[0]!.presence === "notShown") return report(findings);
  if (findings[0]!.presence === "gone" && wasReplaced(note.marks[0]!.element!))
    caveats.push(REPLACED);
  const picture = await screenshotOf(note, found[0]!, context, noScrollReason);
  if (typeof picture === "string") {
    caveats.push(picture);
    return { ...report(findings), isProvisional: picture === HIDDEN };
  }
  if (picture.hovered) caveats.push("The pointer was on it, so hover styles may pass for changes.");
  return report(findings.with(0, picture.finding), picture.photo);
}

export function inspect(
  note: Note,
  context: RequestContext,
  options: InspectOptions = {},
): Promise<Inspection> {
  return withoutPreviews(() => inspectNote(note, context, options));
}
