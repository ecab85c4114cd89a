// Times the matcher in Chromium: one element among 10,000, and 200 pins at once.
// Usage: node benches/edits/speed.mjs

import { join } from "node:path";
import { startWorkbench } from "../../tests/proof/workbench.mjs";

const workbench = await startWorkbench(join(import.meta.dirname, "timings.js"));
const page = await workbench.show("<body>");
const figures = await page.evaluate(() => globalThis.api.measure());
await workbench.close();
console.log(
  JSON.stringify(figures, (_, value) => (value.toFixed ? Number(value.toFixed(1)) : value)),
);
