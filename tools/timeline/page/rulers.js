// @ts-check
// Draws the time axis, and the overview of the whole run above it.
'use strict';

const PIXELS_PER_TICK = 80;

/** Pixels that are drawn beyond each edge, so that a slice that goes on shows no end there. */
const OVERHANG = 2;

/**
 * Clears a canvas, and scales it so that one unit is one CSS pixel.
 * @param {HTMLElement} node
 */
function freshContext(node) {
  const canvas = /** @type {HTMLCanvasElement} */ (node);
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = '11px system-ui, sans-serif';
  context.textBaseline = 'middle';
  return context;
}

/**
 * Visits the slices of a row that can be seen. One stands for all that share its pixel, and for the
 * hairlines of its color that follow. So the cost depends on the screen, not on the run's length.
 * @param {Slice[]} slices
 * @param {Span} span
 * @param {number} width Pixels.
 * @param {(slice: Slice, left: number, right: number) => void} visit
 */
function forEachVisible(slices, {start, end}, width, visit) {
  const scale = width / (end - start);
  const pixelOf = (/** @type {number} */ time) => Math.round((time - start) * scale);
  let index = firstEndingAfter(slices, start);
  while (index < slices.length && slices[index].start < end) {
    const slice = slices[index];
    const left = Math.max(pixelOf(slice.start), -OVERHANG);
    let right = Math.max(Math.min(pixelOf(slice.end), width + OVERHANG), left + 1);
    const isHairline = right === left + 1;
    for (;; ++right) {
      index = Math.max(index + 1, firstEndingAfter(slices, start + right / scale));
      const next = slices[index];
      if (!isHairline || right >= width || next?.paint !== slice.paint) break;
      if (pixelOf(next.start) > right || pixelOf(next.end) > right + 1) break;
    }
    visit(slice, left, right);
  }
}

/**
 * Round times within the view.
 * @param {View} view
 * @param {number} width Pixels.
 */
function ticksOf(view, width) {
  const least = (view.length * PIXELS_PER_TICK) / Math.max(width, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const [unit, size] = step >= 1e5 ? ['s', 1e6] : step >= 100 ? ['ms', 1e3] : ['µs', 1];
  const digits = Math.max(0, Math.ceil(-Math.log10(step / size) - 1e-9));

  const ticks = [];
  for (let count = Math.ceil(view.start / step); count * step <= view.end; ++count) {
    const x = Math.round(((count * step - view.start) / view.length) * width);
    ticks.push({x, text: `${((count * step) / size).toFixed(digits)} ${unit}`});
  }
  return ticks;
}

/**
 * @param {HTMLElement} canvas
 * @param {View} view
 */
function drawAxis(canvas, view) {
  const context = freshContext(canvas);
  const {clientWidth: width, clientHeight: height} = canvas;
  for (const {x, text} of ticksOf(view, width)) {
    context.fillStyle = themeColor('rule');
    context.fillRect(x, height / 3, 1, height);
    context.fillStyle = themeColor('faint');
    if (x + 4 + context.measureText(text).width < width) context.fillText(text, x + 4, height - 9);
  }
}

/**
 * @param {HTMLElement} canvas
 * @param {View} view
 * @param {Row[]} rows
 */
function drawOverview(canvas, view, rows) {
  const context = freshContext(canvas);
  const {clientWidth: width, clientHeight: height} = canvas;
  context.fillStyle = themeColor('grid');
  context.fillRect(0, 0, width, height);
  const pitch = (height - 6) / rows.length;
  rows.forEach((row, index) => {
    forEachVisible(row.slices, view.whole, width, (slice, left, right) => {
      context.fillStyle = inTheme(slice.paint).fill;
      context.fillRect(left, 3 + index * pitch, right - left, pitch);
    });
  });

  const left = (view.start / view.whole.end) * width;
  const right = Math.min((view.end / view.whole.end) * width, width);
  context.fillStyle = themeColor('paper');
  context.globalAlpha = 0.5;
  context.fillRect(0, 0, left, height);
  context.fillRect(right, 0, width - right, height);
  context.globalAlpha = 1;
  context.strokeStyle = themeColor('ink');
  context.strokeRect(left + 0.5, 0.5, Math.max(right - left - 1, 1), height - 1);
}
