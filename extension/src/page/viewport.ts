import type { Viewport } from "../wire.ts";

export function viewportNow(): Viewport {
  return {
    width: innerWidth,
    height: innerHeight,
    scrollX,
    scrollY,
    pixelRatio: devicePixelRatio,
    colorScheme: matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light",
  };
}
