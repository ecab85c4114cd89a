// Masks the secrets in addresses, by the rules that src/model/secrets.rs defines.

import { LIMITS, SECRET_RULES } from "../wire.ts";
import { ELLIPSIS, shortened } from "./text.ts";

const RULES = SECRET_RULES.map(({ find, only }) => ({
  find: new RegExp(find, "gi"),
  only: new RegExp(only ?? "", "i"),
}));
/** The matcher reads thousands of texts at a time, and few of them have any of these. */
const MAY_HOLD_SECRET = /[=%@]|[\w.-]{13}/;

export function maskSecrets(text: string): string {
  if (!MAY_HOLD_SECRET.test(text)) return text;
  return RULES.reduce(
    (masked, { find, only }) =>
      masked.replace(find, (match, before: string, secret: string) =>
        only.test(secret) ? before + ELLIPSIS + match.slice(before.length + secret.length) : match,
      ),
    text,
  );
}

/** A page's address as notes hold it. A page is the same page whatever its token. */
export const publicUrl = (url: string): string => shortened(maskSecrets(url), LIMITS.urlChars);
