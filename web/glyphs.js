// Draws the interface's letters in the browser's own font.

/**
 * In pixels, from the start of the baseline.
 * @typedef {{width: number, height: number, left: number, top: number, advance: number, rgba: Uint8ClampedArray}} Glyph
 */

/** @type {CanvasRenderingContext2D | undefined} */
let pen;

/**
 * @param {string} cluster
 * @param {number} size The font's, in pixels.
 * @param {number} shift A part of a pixel to the right.
 * @returns {Glyph} In white.
 */
export function drawGlyph(cluster, size, shift) {
  pen ??= document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const font = `${size}px system-ui, sans-serif`;
  const ink = Object.assign(pen, { font }).measureText(cluster);
  const [left, top] = [ink.actualBoundingBoxLeft, ink.actualBoundingBoxAscent].map((reach) => -Math.ceil(reach) - 1);
  const [width, height] = [ink.actualBoundingBoxRight + shift - left, ink.actualBoundingBoxDescent - top].map((span) => Math.ceil(span) + 1);
  // A new size clears the canvas, and resets the pen.
  Object.assign(pen.canvas, { width, height });
  Object.assign(pen, { font, fillStyle: "white" }).fillText(cluster, shift - left, -top);
  return { width, height, left, top, advance: ink.width, rgba: pen.getImageData(0, 0, width, height).data };
}
