// Cuts the few lanes that a slide has room for out of a trace. docs/trace.md has the format.
import {holderPaint, slicePaint} from './palette.js';
import {DeckError} from './project.js';

/**
 * @typedef {{ph: string, pid: number, tid: number, name: string, cat: string, ts: number,
 *            dur: number, args: {name: string}}} TraceEvent
 * @typedef {{bytes: number, page_bytes: number, until: number, page_events: number[][]}} Allocation
 * @typedef {{traceEvents: TraceEvent[], otherData: {managed: Allocation[]}}} Trace
 * @typedef {{begin: number, end: number}} Span In microseconds.
 * @typedef {Span & {name: string, paint: import('./palette.js').Paint}} Bar
 * @typedef {{name: string, bars: Bar[]}} Lane
 */

/**
 * For each kind of lane, the lane that a process's thread goes into, if any.
 * @type {Record<string, (process: string, thread: string) => string | false>}
 */
const LANE_NAMES = {
  host: (process, thread) => process === 'Host' && thread,
  gpus: (process) => process.startsWith('GPU') && process,
  streams: (process, thread) => process.startsWith('GPU') && `${process}, ${thread}`,
};

// A range, or the launch of a graph, would hide the slices within it.
const ENCLOSING = ['range', 'graph'];

/**
 * @param {Trace} trace
 * @param {string} request An NVTX range: `add` for its last occurrence, or `add#1` for its first.
 * @returns {Span}
 */
export function spanOf(trace, request) {
  const [name, occurrence = 0] = request.split('#');
  const ranges = trace.traceEvents.filter((event) => event.cat === 'range' && event.name === name);
  const range = ranges.sort((a, b) => a.ts - b.ts).at(Number(occurrence) - 1);
  if (!range) throw new DeckError(`the run has no range "${request}"`);
  return {begin: range.ts, end: range.ts + range.dur};
}

/**
 * The lanes that are busy in `span`, with times counted from its beginning.
 * @param {Trace} trace
 * @param {string} kind `pages`, or a key of LANE_NAMES.
 * @param {Span} span
 * @returns {Lane[]}
 */
export function lanesOf(trace, kind, span) {
  if (kind !== 'pages' && !(kind in LANE_NAMES)) throw new DeckError(`there are no lanes "${kind}"`);
  const lanes = (kind === 'pages' ? pageLanes(trace, span) : sliceLanes(trace, kind))
      .map(({name, bars}) => ({name, bars: clipped(bars, span)}))
      .filter(({bars}) => bars.length > 0);
  if (lanes.length === 0) throw new DeckError(`the range has nothing in the lanes "${kind}"`);
  return lanes;
}

/**
 * @param {Bar[]} bars
 * @param {Span} span
 */
function clipped(bars, {begin, end}) {
  const within = (/** @type {number} */ time) => Math.min(Math.max(time, begin), end) - begin;
  return bars.map((bar) => ({...bar, begin: within(bar.begin), end: within(bar.end)}))
      .filter((bar) => bar.end - bar.begin > 1e-6);
}

/**
 * @param {Trace} trace
 * @param {string} kind
 * @returns {Lane[]}
 */
function sliceLanes({traceEvents}, kind) {
  const named = (/** @type {string} */ what) => traceEvents.filter(({name}) => name === what);
  const processes = new Map(named('process_name').map(({pid, args}) => [pid, args.name]));
  const threads = new Map(named('thread_name').map(({tid, args}) => [tid, args.name]));
  /** @type {Map<string, Bar[]>} */
  const lanes = new Map();
  for (const {ph, pid, tid, name, cat, ts, dur} of traceEvents) {
    if (ph !== 'X' || ENCLOSING.includes(cat)) continue;
    const lane = LANE_NAMES[kind](processes.get(pid) ?? '', threads.get(tid) ?? '');
    if (!lane) continue;
    const paint = slicePaint(cat);
    const bars = lanes.get(lane) ?? [];
    bars.push({begin: ts, end: ts + dur, name: cat === 'kernel' ? name : paint.meaning, paint});
    lanes.set(lane, bars);
  }
  return [...lanes.keys()].sort().map((name) => ({name, bars: lanes.get(name) ?? []}));
}

/**
 * A lane for each page of the largest managed allocation that is alive in `span`.
 * @param {Trace} trace
 * @param {Span} span
 * @returns {Lane[]}
 */
function pageLanes({otherData}, span) {
  const [largest] = otherData.managed
      .filter(({until, page_events}) => until > span.begin && page_events[0]?.[0] < span.end)
      .sort((a, b) => b.bytes - a.bytes);
  if (!largest) return [];
  const events = [...largest.page_events].sort((a, b) => a[0] - b[0]);
  return Array.from({length: Math.ceil(largest.bytes / largest.page_bytes)}, (_, page) => {
    const moves = events.filter(([, first, count]) => first <= page && page < first + count);
    const bars = moves.map(([begin, , , holders], i) => {
      const paint = holderPaint(holders);
      return {begin, end: moves[i + 1]?.[0] ?? Infinity, name: paint.meaning, paint};
    });
    return {name: `page ${page}`, bars};
  });
}
