// Reads a video frame's colours. Without a GPU, Chromium encodes a tab as BT.601 and labels it
// BT.709, which turns rgb(0, 200, 0) into rgb(0, 170, 2). The marker shows which one is true.

import { MARKER_COLORS, MARKER_SIDE } from "../shared/marker.ts";

/** `null` is the frame's own label. */
export type Matrix = VideoMatrixCoefficients | null;

const MATRICES: Matrix[] = [null, "smpte170m"];
/** How far a channel of the marker may be off, under the better matrix. */
const MARKER_TOLERANCE = 40;

/** Paints the top left corner of a frame, by default all of it. Both sides must be even. */
export async function paint(
  frame: VideoFrame,
  matrix: Matrix,
  width = frame.displayWidth,
  height = frame.displayHeight,
): Promise<OffscreenCanvasRenderingContext2D> {
  const context = new OffscreenCanvas(width, height).getContext("2d", {
    willReadFrequently: true,
  })!;
  // A frame without a format is a texture, whose bytes cannot be read.
  if (!frame.format) {
    context.drawImage(frame, 0, 0);
    return context;
  }
  const rect = { x: frame.visibleRect!.x, y: frame.visibleRect!.y, width, height };
  const bytes = new Uint8Array(frame.allocationSize({ rect }));
  const layout = await frame.copyTo(bytes, { rect });
  const relabelled = new VideoFrame(bytes, {
    format: frame.format,
    codedWidth: width,
    codedHeight: height,
    layout,
    timestamp: 0,
    colorSpace: { ...frame.colorSpace.toJSON(), ...(matrix && { matrix }) },
  });
  context.drawImage(relabelled, 0, 0);
  relabelled.close();
  return context;
}

/** The matrix under which a frame shows the marker, or `undefined` if it does not show it. */
export async function matrixByMarker(
  frame: VideoFrame,
  viewportWidth: number,
): Promise<Matrix | undefined> {
  const side = Math.round((MARKER_SIDE * frame.displayWidth) / viewportWidth / 2) * 2;
  const errors = await Promise.all(
    MATRICES.map(async (matrix) => {
      const corner = await paint(frame, matrix, 2 * side, side);
      const offsets = MARKER_COLORS.flatMap((color, index) => {
        const { data } = corner.getImageData((index + 0.5) * side, side / 2, 1, 1);
        return color.map((value, channel) => Math.abs(value - data[channel]!));
      });
      return Math.max(...offsets);
    }),
  );
  const least = Math.min(...errors);
  return least <= MARKER_TOLERANCE ? MATRICES[errors.indexOf(least)] : undefined;
}
