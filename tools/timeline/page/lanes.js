// @ts-check
// Arranges the run's slices in lanes and rows.
'use strict';

/** @typedef {{start: number, end: number}} Span */

/**
 * @typedef {object} Slice
 * @property {number} start
 * @property {number} end
 * @property {string} text What is written on it.
 * @property {string} [figure] Written after the text, and kept whole if the text is shortened.
 * @property {Span} [exact] Its modelled times, where it is drawn at others.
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
 * @property {Lane} lane
 * @property {Slice[]} slices In order, and not overlapping.
 * @property {number} height
 * @property {number} gap Below it.
 * @property {number} top From the top of the chart. The layout sets it.
 */

/** @typedef {{process?: number, group: string, name: string, note: string, rows: Row[]}} Lane */

const ROW_HEIGHT = 18;

/** Times are whole nanoseconds, but their sums in floating point are not. */
const TIME_SLACK = 1e-4;

/**
 * The index of the first slice that ends after `time`.
 * @param {Span[]} slices In order, and not overlapping.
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
 * @param {Span} span
 * @param {number} time
 */
function distanceTo({start, end}, time) {
  return Math.max(start - time, time - end, 0);
}

/**
 * The slices at and next to a time, the nearest first.
 * @param {Row} row
 * @param {number} time
 */
function slicesAround({slices}, time) {
  const next = firstEndingAfter(slices, time);
  const around = slices.slice(Math.max(next - 1, 0), next + 1).reverse();
  return around.sort((a, b) => distanceTo(a, time) - distanceTo(b, time));
}

/**
 * @param {Span} a
 * @param {Span} b
 */
function overlap(a, b) {
  return a.start < b.end - TIME_SLACK && b.start < a.end - TIME_SLACK;
}

/** @param {Slice} slice */
function isBlamed(slice) {
  return Boolean(slice.label.args.mistake);
}

/**
 * Whether a slice takes part in the mistake itself, and is not just the call that issued such work.
 * @param {Slice} slice
 */
function isParty(slice) {
  return isBlamed(slice) && !slice.work;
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
 * The color says that a slice is a copy, so its size is the better caption.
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
 * How much of a span the lane's top row covers, in whole nanoseconds, so that equal work ties.
 * @param {Lane} lane
 * @param {Span} span
 */
function busyTime({rows: [top]}, {start, end}) {
  const slices = top?.slices ?? [];
  let time = 0;
  for (let i = firstEndingAfter(slices, start); slices[i]?.start < end; ++i) {
    time += Math.min(slices[i].end, end) - Math.max(slices[i].start, start);
  }
  return Math.round(time * 1000);
}

/**
 * Each slice takes the first row that is free, which puts a nested one below its parent.
 * @param {Run['lanes'][number]} recorded
 * @param {Run} run
 */
function stackedLane({group, name, slices: records}, {labels, job}) {
  const process = job?.process;
  /** @type {Lane} */
  const lane = {process, group, name, note: '', rows: []};
  for (const [start, length, number, id] of records.sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    let row = lane.rows.find(({slices}) => slices[slices.length - 1].end <= start + TIME_SLACK);
    if (!row) lane.rows.push((row = {lane, slices: [], height: ROW_HEIGHT, gap: 1, top: 0}));
    const label = labels[number];
    const paint = slicePaint(label.kind);
    const text = captionOf(label);
    const figure = label.kind === 'range' && !label.args.unfinished ? timeText(length) : undefined;
    row.slices.push({start, end: start + length, text, figure, label, paint, row, process, id});
  }
  return lane;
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
  const lanes = run.lanes.map((recorded) => stackedLane(recorded, run));
  joinCallsToWork(lanes, run.flows);
  if (run.job && lanes.length === 0) {
    // Without a lane, the process would seem to be missing.
    lanes.push({process: run.job.process, group: 'Host', name: '', note: 'no work', rows: []});
  }
  return lanes;
}
