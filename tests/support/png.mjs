import { readFileSync } from "node:fs";
import { PNG } from "pngjs";

/** Reads a PNG from a path or a buffer. Colours are written `#rrggbb`. */
export function readPng(file) {
  const { width, height, data } = PNG.sync.read(Buffer.isBuffer(file) ? file : readFileSync(file));
  const offset = (x, y) => (y * width + x) * 4;
  return {
    width,
    height,
    at(x, y) {
      const start = offset(Math.floor(x), Math.floor(y));
      return `#${data.toString("hex", start, start + 3)}`;
    },
    /** How many pixels of `area` are within `tolerance` of `color` on every channel. */
    count(color, area = { x: 0, y: 0, w: width, h: height }, tolerance = 12) {
      const wanted = Buffer.from(color.slice(1), "hex");
      let count = 0;
      for (let y = Math.max(0, Math.floor(area.y)); y < Math.min(height, area.y + area.h); y++) {
        for (let x = Math.max(0, Math.floor(area.x)); x < Math.min(width, area.x + area.w); x++) {
          const start = offset(x, y);
          if (wanted.every((value, i) => Math.abs(data[start + i] - value) <= tolerance)) count++;
        }
      }
      return count;
    },
  };
}
