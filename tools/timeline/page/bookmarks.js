// @ts-check
// Finds the parts of a run that are worth a look, and the one to open on.
'use strict';

/**
 * @typedef {object} Bookmark
 * @property {string} name
 * @property {Span} span
 * @property {number} [length] Of a range. Its span also covers the work that it issued.
 * @property {number} interest The page opens on the highest.
 */

const MAX_RANGE_BOOKMARKS = 8;
const INTEREST = {wholeRun: 1, gpuWork: 2, range: 3, mistake: Infinity};

/**
 * Each process's last of each name among the outermost ranges: the first is usually a warm-up.
 * @param {Lane[]} lanes
 */
function lastOutermostRanges(lanes) {
  const outermost = lanes.flatMap((lane) => lane.rows[0]?.slices ?? []);
  const ranges = outermost.filter((slice) => slice.label.kind === 'range');
  ranges.sort((a, b) => a.start - b.start);
  /** @type {Map<string, Map<number | undefined, Slice>>} */
  const byName = new Map();
  for (const range of ranges) {
    const {name} = range.label;
    byName.set(name, (byName.get(name) ?? new Map()).set(range.process, range));
  }
  return [...byName.values()].map((byProcess) => [...byProcess.values()]);
}

/**
 * A range is as interesting as the work that was issued during it, if that includes a kernel.
 * @param {Lane[]} lanes
 * @param {Slice[]} calls
 * @returns {Bookmark[]}
 */
function rangeBookmarks(lanes, calls) {
  return lastOutermostRanges(lanes).slice(-MAX_RANGE_BOOKMARKS).map((ranges) => {
    const inside = ranges.flatMap(({process, start, end}) => {
      const own = calls.filter((call) => call.process === process);
      return own.filter((call) => start <= call.start && call.start < end);
    });
    const work = inside.flatMap((call) => call.work ?? []);
    const computes = work.some((slice) => slice.label.kind === 'kernel');
    const span = spanOfAll([...ranges, ...work]);
    const {name} = ranges[0].label;
    const length = Math.max(...ranges.map(({start, end}) => end - start));
    return {name, span, length, interest: computes ? INTEREST.range + work.length : 0};
  });
}

/**
 * @param {Span} whole
 * @param {Lane[]} lanes
 * @returns {Bookmark[]}
 */
function bookmarksOf(whole, lanes) {
  const slices = slicesOf(lanes);
  const calls = slices.filter((slice) => slice.work);
  const bookmarks = [{name: 'whole run', span: whole, interest: INTEREST.wholeRun}];
  if (calls.length > 0) {
    const span = spanOfAll(slices.filter((slice) => slice.work ?? slice.call));
    // Messages may well lie outside it.
    const interest = slices.some((slice) => slice.exchange) ? 0 : INTEREST.gpuWork;
    bookmarks.push({name: 'GPU work', span, interest});
  }
  bookmarks.push(...rangeBookmarks(lanes, calls));

  const blamed = slices.filter(isBlamed);
  if (blamed.length > 0) {
    bookmarks.push({name: 'mistake', span: spanOfAll(blamed), interest: INTEREST.mistake});
  }
  return bookmarks;
}

/** @param {Bookmark[]} bookmarks */
function mostInteresting(bookmarks) {
  return bookmarks.reduce((best, next) => (next.interest > best.interest ? next : best));
}
