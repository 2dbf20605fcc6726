// @ts-check
// Arranges the run's slices in lanes and rows.
'use strict';

/** @typedef {{start: number, end: number}} Span */

/**
 * @typedef {object} Slice
 * @property {number} start
 * @property {number} end
 * @property {string} text What is written on it.
 * @property {Label} label
 * @property {Paint} paint
 * @property {Row} row
 * @property {Slice} [call] The one that issued this work.
 * @property {Slice} [work] What this call issued.
 * @property {number} [process] In a job.
 * @property {string} [id] Of its exchange.
 * @property {Exchange} [exchange] The message or collective that it is a part of.
 */

/**
 * @typedef {object} Row
 * @property {Slice[]} slices In order, and apart.
 * @property {number} height
 * @property {number} gap Below it.
 * @property {number} top From the top of the chart, which sets it.
 */

/** @typedef {{process?: number, group: string, name: string, note: string, rows: Row[]}} Lane */

const ROW_HEIGHT = 18;

/** Times are whole nanoseconds, but their sums in floating point are not. */
const TIME_SLACK = 1e-4;

/**
 * The index of the first slice that ends after `time`.
 * @param {Span[]} slices In order, and apart.
 * @param {number} time
 */
function firstEndingAfter(slices, time) {
  let low = 0;
  let high = slices.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (slices[middle].end > time) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * @param {Span[]} spans At least one.
 * @returns {Span}
 */
function spanOfAll(spans) {
  return {
    start: spans.reduce((start, span) => Math.min(start, span.start), Infinity),
    end: spans.reduce((end, span) => Math.max(end, span.end), 0),
  };
}

/** @param {Lane[]} lanes */
function slicesOf(lanes) {
  return lanes.flatMap((lane) => lane.rows.flatMap((row) => row.slices));
}

/**
 * The colour says that a slice is a copy, so its size is the better caption.
 * @param {Label} label
 */
function captionOf(label) {
  const {name, kind, args} = label;
  if (args.unfinished) return `${name} (unfinished)`;
  if (typeof args.bytes !== 'number') return name;
  if (isMessage(label)) return args.bytes > 0 ? `${name}, ${sizeText(args.bytes)}` : name;
  return kind === 'remote_access' ? `${sizeText(args.bytes)}, ${name}` : sizeText(args.bytes);
}

/**
 * @param {Lane} lane
 * @param {Span} span
 */
function isBusy(lane, {start, end}) {
  return lane.rows.some(({slices}) => slices[firstEndingAfter(slices, start)]?.start < end);
}

/**
 * Each slice takes the first row that is free, which puts a nested one below its parent.
 * @param {SliceRecord[]} records
 * @param {Run} run
 */
function stackedRows(records, {labels, job}) {
  /** @type {Row[]} */
  const rows = [];
  for (const [start, length, number, id] of records.sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    let row = rows.find(({slices}) => slices[slices.length - 1].end <= start + TIME_SLACK);
    if (!row) rows.push((row = {slices: [], height: ROW_HEIGHT, gap: 1, top: 0}));
    const label = labels[number];
    const paint = slicePaint(label.kind);
    const process = job?.process;
    const end = start + length;
    row.slices.push({start, end, text: captionOf(label), label, paint, row, process, id});
  }
  return rows;
}

/**
 * @param {Lane[]} lanes
 * @param {Run['flows']} flows
 */
function joinCallsToWork(lanes, flows) {
  const byStart = lanes.map((lane) => {
    const slices = slicesOf([lane]).filter((slice) => slice.label.kind !== 'range');
    return new Map(slices.map((slice) => [slice.start, slice]));
  });
  for (const flow of flows) {
    const [call, work] = flow.map(([lane, time]) => byStart[lane].get(time));
    if (!call || !work) continue;
    call.work = work;
    work.call = call;
  }
}

/**
 * The lanes of the host's threads, the streams, the links and the messages.
 * @param {Run} run
 * @returns {Lane[]}
 */
function workLanes(run) {
  const lanes = run.lanes.map(({group, name, slices}) => {
    return {process: run.job?.process, group, name, note: '', rows: stackedRows(slices, run)};
  });
  joinCallsToWork(lanes, run.flows);
  if (run.job && lanes.length === 0) {
    // Without a lane, the process would seem to be missing.
    lanes.push({process: run.job.process, group: 'Host', name: '', note: 'no work', rows: []});
  }
  return lanes;
}
