// Injected before the overlay where the page's sandbox forbids scripts, and so the panel's frame
// too. No script can reach such a page, so the panel is safe in the overlay's own shadow root.

import { createInlinePanel } from "../panel/inline.tsx";
import { followStoredKeys } from "../shared/stored-keys.ts";

followStoredKeys();
Reflect.set(globalThis, Symbol.for("annotation-overlay.inline-panel"), createInlinePanel);
