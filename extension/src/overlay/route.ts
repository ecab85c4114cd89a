/** The page's address without credentials, or a fragment that is only an anchor. */
export function currentRoute(): string {
  const url = new URL(location.href);
  url.username = url.password = "";
  if (isAnchor(url.hash.slice(1))) url.hash = "";
  return url.href;
}

function isAnchor(fragment: string): boolean {
  if (/^(top)?$/.test(fragment)) return true;
  if (/^[/!]/.test(fragment)) return false;
  const name = new URLSearchParams(`id=${fragment}`).get("id")!;
  return Boolean(document.getElementById(name) ?? document.getElementsByName(name)[0]);
}
