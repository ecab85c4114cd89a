// At a fractional pixel ratio, each rounding of a crop could pass for a change.

import assert from "node:assert/strict";
import { test } from "node:test";
import { useScene } from "./scene.mjs";

const scene = useScene({ args: ["--force-device-scale-factor=1.25"] });

test("an untouched element has no changed pixels, however the page is scrolled", async (t) => {
  const html = `<div style="height: 301.3px"></div><button style="margin-left: 10.7px">Save</button>
    <div style="height: 3000px"></div>`;
  const { tab, verify } = await scene.noteOn(t, html, "button");
  for (const top of [0, 37, 102, 2000]) {
    await tab.page.evaluate((y) => scrollTo(0, y), top);
    const { summary, changedPixels } = await verify();
    assert.deepEqual([top, summary, changedPixels], [top, "Nothing changed.", 0]);
  }
});
