// @ts-check
// The colours, and what they mean.
'use strict';

/** @typedef {{meaning: string, fill: string, ink: string}} Paint */

const COLOURS = {
  ink: '#1c2430',
  faint: '#5d6878',
  rule: '#d9dee6',
  grid: '#edf0f4',
  alarm: '#c4162a',
  exchange: '#1c243080',
};

/** @type {Paint} */
const OTHER_PAINT = {meaning: 'other work', fill: '#8a6d4b', ink: 'white'};

/** @type {Map<string, Paint>} By the category of a slice. */
const SLICE_PAINTS = new Map([
  ['kernel', {meaning: 'kernel', fill: '#12805c', ink: 'white'}],
  ['remote_access', {meaning: 'kernel uses a link', fill: '#bfe5d5', ink: COLOURS.ink}],
  ['copy_in', {meaning: 'copy from host', fill: '#2a6fd0', ink: 'white'}],
  ['copy_out', {meaning: 'copy to host', fill: '#f0a030', ink: COLOURS.ink}],
  ['copy', {meaning: 'other copy', fill: '#a04fb5', ink: 'white'}],
  ['prefetch', {meaning: 'prefetch', fill: '#6cc5e8', ink: COLOURS.ink}],
  ['fill', {meaning: 'memset', fill: '#c9c05a', ink: COLOURS.ink}],
  ['graph', {meaning: 'graph launch', fill: '#d5cdee', ink: COLOURS.ink}],
  ['send', {meaning: 'send', fill: '#c9407f', ink: 'white'}],
  ['receive', {meaning: 'receive', fill: '#f6bcd6', ink: COLOURS.ink}],
  ['collective', {meaning: 'collective', fill: '#a6d854', ink: COLOURS.ink}],
  ['other', OTHER_PAINT],
  ['range', {meaning: 'NVTX range', fill: '#3b4658', ink: 'white'}],
  ['call', {meaning: 'call', fill: '#8f9bb0', ink: COLOURS.ink}],
  ['wait', {meaning: 'host waits', fill: '#e3e7ed', ink: COLOURS.faint}],
]);

const GPU_FILLS = [
  '#7fb2e5', '#f5b56b', '#86cf9f', '#e793b4', '#b7a2e6', '#e3d566', '#6fd0d0', '#c9a184',
  '#3f7fc4', '#d9822b', '#3f9e63', '#c2527f', '#7d5fc7', '#a89a1c', '#259797', '#91603d',
];

/** @param {string} kind */
function slicePaint(kind) {
  return SLICE_PAINTS.get(kind) ?? OTHER_PAINT;
}

/** @param {number} holders As in a PageEvent. */
function holderNames(holders) {
  const places = ['host', ...GPU_FILLS.map((_, gpu) => `GPU ${gpu}`)];
  return places.filter((_, bit) => holders & (1 << bit));
}

/**
 * @param {number} holders As in a PageEvent, and not 0.
 * @returns {Paint}
 */
function holderPaint(holders) {
  if (holders & (holders - 1)) return {meaning: 'on several', fill: '#5b5480', ink: 'white'};
  const gpu = Math.log2(holders) - 1;
  if (gpu < 0) return {meaning: 'on the host', fill: '#cfd4dc', ink: COLOURS.ink};
  return {meaning: `on GPU ${gpu}`, fill: GPU_FILLS[gpu], ink: COLOURS.ink};
}

/** @param {string} fill */
function swatch(fill) {
  const square = element('span', 'swatch');
  square.style.background = fill;
  return square;
}
