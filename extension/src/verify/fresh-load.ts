// What a check in a copy can claim. No click is replayed there, so it lacks whatever the user had
// opened, chosen or typed.

import type { Finding, Inspection, Note } from "../wire.ts";

const FRESH = "Checked in a fresh load of the page, since the tab shows another page or width.";
const NEEDS_CLICKS = "The clicks that led to it were not replayed, so it may or may not be gone.";

export function ofFreshLoad({ steps }: Note, inspection: Inspection): Inspection {
  const isDoubtful = ({ presence }: Finding): boolean => presence === "gone" && steps.length > 0;
  const { findings, photo, caveats } = inspection;
  const needsClicks = isDoubtful(findings[0]!);
  return {
    ...inspection,
    findings: findings.map((one) => (isDoubtful(one) ? { ...one, presence: "notShown" } : one)),
    photo: needsClicks ? undefined : photo,
    caveats: [FRESH, ...(needsClicks ? [NEEDS_CLICKS] : []), ...caveats],
    isProvisional: findings[0]!.presence !== "shown" || photo?.quality !== "approximate",
  };
}
