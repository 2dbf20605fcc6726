// @ts-check
// The colors of slices, and what they mean. The slides load this file too, without a browser.
'use strict';

/**
 * @typedef {object} Paint
 * @property {string} meaning
 * @property {string} fill
 * @property {string} ink Of the text on it.
 * @property {{fill: string, ink: string}} [dark] For the dark theme, where these would not suit it.
 */

const DARK_INK = '#1c2430';

/** @type {Paint} */
const OTHER_PAINT = {meaning: 'other work', fill: '#8a6d4b', ink: 'white'};

/** @type {Map<string, Paint>} By the category of a slice. */
const SLICE_PAINTS = new Map([
  ['kernel', {meaning: 'kernel', fill: '#12805c', ink: 'white'}],
  ['remote_access', {meaning: 'remote memory access', fill: '#bfe5d5', ink: DARK_INK}],
  ['copy_in', {meaning: 'copy from host', fill: '#2a6fd0', ink: 'white'}],
  ['copy_out', {meaning: 'copy to host', fill: '#f0a030', ink: DARK_INK}],
  ['copy', {meaning: 'other copy', fill: '#a04fb5', ink: 'white'}],
  ['prefetch', {meaning: 'prefetch', fill: '#6cc5e8', ink: DARK_INK}],
  ['fill', {meaning: 'memset', fill: '#c9c05a', ink: DARK_INK}],
  ['graph', {meaning: 'graph launch', fill: '#d5cdee', ink: DARK_INK}],
  ['send', {meaning: 'send', fill: '#c9407f', ink: 'white'}],
  ['receive', {meaning: 'receive', fill: '#f6bcd6', ink: DARK_INK}],
  ['collective', {meaning: 'collective', fill: '#a6d854', ink: DARK_INK}],
  ['other', OTHER_PAINT],
  ['range', {meaning: 'NVTX range', fill: '#3b4658', ink: 'white',
             dark: {fill: '#c5cedd', ink: DARK_INK}}],
  ['call', {meaning: 'call', fill: '#8f9bb0', ink: DARK_INK}],
  ['wait', {meaning: 'host waits', fill: '#e3e7ed', ink: '#5d6878',
            dark: {fill: '#343c49', ink: '#b9c2cf'}}],
]);

/** @type {Paint} */
const ON_HOST_PAINT = {
  meaning: 'on the host', fill: '#cfd4dc', ink: DARK_INK, dark: {fill: '#49525f', ink: 'white'},
};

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
  if (holders & (holders - 1)) return {meaning: 'in several places', fill: '#5b5480', ink: 'white'};
  const gpu = Math.log2(holders) - 1;
  if (gpu < 0) return ON_HOST_PAINT;
  return {meaning: `on GPU ${gpu}`, fill: GPU_FILLS[gpu], ink: DARK_INK};
}
