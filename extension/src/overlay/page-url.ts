import { maskSecrets, publicUrl } from "../shared/secrets.ts";

let last: { href: string; route: string } | undefined;

/** The page's address without secrets, or a fragment that is only an anchor. */
export function currentPageUrl(): string {
  // Decided once for each address, so that the page's later changes cannot move the notes.
  if (last?.href !== location.href) {
    const url = new URL(location.href);
    url.username = url.password = "";
    if (isAnchor(url.hash.slice(1))) url.hash = "";
    last = { href: location.href, route: publicUrl(url.href) };
  }
  return last.route;
}

/** A page with no better title often has its address for one. */
export const currentPageTitle = (): string => maskSecrets(document.title);

function isAnchor(fragment: string): boolean {
  if (/^(top)?$/.test(fragment)) return true;
  if (/^[/!]/.test(fragment)) return false;
  const name = new URLSearchParams(`id=${fragment}`).get("id")!;
  const target = document.getElementById(name) ?? document.getElementsByName(name)[0];
  return Boolean(target) && !isOneOfViews(target!);
}

/** Each panel of a tabbed view counts as its own page. */
function isOneOfViews(target: Element): boolean {
  const isHiddenPeer = (other: Element): boolean =>
    other.localName === target.localName && other.id !== "" && !other.checkVisibility();
  return (
    target.role === "tabpanel" || [...(target.parentElement?.children ?? [])].some(isHiddenPeer)
  );
}
