// @ts-check
// Turns managed allocations into lanes: a row is a page, and a slice is its stay in one place.
'use strict';

const MAX_PAGE_ROWS = 48;
const PAGE_MAP_HEIGHT = 56;

/** Microseconds. Moves of a page that are closer than this would hide each other. */
const SIMULTANEOUS = 0.1;

/** Microseconds. Each such move is drawn this long, if there is room before the next. */
const BRIEF_STAY = 1;

/** @param {Allocation} allocation */
function pageCount(allocation) {
  return Math.ceil(allocation.bytes / allocation.page_bytes);
}

/**
 * Where a row must stand for several pages, it shows the one that moved most: a single page that
 * bounces between two GPUs is what the map is for.
 * @param {Allocation} allocation
 * @param {number} rows
 */
function pagesToShow(allocation, rows) {
  const pages = pageCount(allocation);
  const moves = new Int32Array(pages + 1);
  for (const [, first, count] of allocation.page_events) {
    ++moves[first];
    --moves[first + count];
  }
  for (let page = 1; page < pages; ++page) moves[page] += moves[page - 1];

  return Array.from({length: rows}, (_, row) => {
    let busiest = Math.floor((row * pages) / rows);
    const end = Math.floor(((row + 1) * pages) / rows);
    for (let page = busiest; page < end; ++page) {
      if (moves[page] > moves[busiest]) busiest = page;
    }
    return busiest;
  });
}

/**
 * Where to draw moves, so that each can be seen: simultaneous ones go side by side.
 * @param {number[]} times In order.
 * @param {number} until When the last stay ends.
 */
function spreadOut(times, until) {
  const spread = [];
  for (let first = 0; first < times.length;) {
    let end = first + 1;
    while (times[end] - times[end - 1] < SIMULTANEOUS) ++end;
    const step = Math.min(BRIEF_STAY, ((times[end] ?? until) - times[first]) / (end - first));
    for (let count = 0; count < end - first; ++count) spread.push(times[first] + count * step);
    first = end;
  }
  return spread;
}

/**
 * Adds a slice for each move of the page.
 * @param {Row} row
 * @param {Allocation} allocation
 * @param {number} page
 */
function addStays(row, allocation, page) {
  const {file, line, called_from} = allocation;
  const events = allocation.page_events.filter(([, first, count]) => {
    return first <= page && page < first + count;
  });
  // GPUs that work side by side are simulated in turns, so the events are not in order of time.
  // The sort is stable: those of one time stay in the order in which they happened.
  events.sort((a, b) => a[0] - b[0]);
  const times = events.map(([time]) => time);
  const until = Math.max(allocation.until, times.at(-1) ?? 0);
  const starts = spreadOut(times, until);

  events.forEach(([time, , , holders], index) => {
    if (holders === 0) return;
    const [start, end] = [starts[index], starts[index + 1] ?? until];
    const exact = {start: time, end: times[index + 1] ?? until};
    const text = holderNames(holders).join(', ');
    const move = `${index + 1} of ${events.length}`;
    const args = {file, line, called_from, held_by: text, move, allocation: row.lane.note};
    const label = {name: `page ${page}`, kind: 'page', args};
    row.slices.push({start, end, exact, text, label, paint: holderPaint(holders), row});
  });
}

/**
 * It is named by the line in the program's own source file, not by one in a header.
 * @param {Allocation} allocation
 * @param {number | undefined} process
 */
function emptyPageLane(allocation, process) {
  const pages = pageCount(allocation);
  const count = Math.min(pages, MAX_PAGE_ROWS);
  const height = Math.min(ROW_HEIGHT, Math.floor(PAGE_MAP_HEIGHT / count));
  const place = allocation.called_from ?? allocation;
  /** @type {Lane} */
  const lane = {
    process,
    group: 'Pages',
    name: allocation.name ?? (place.file ? lineText(place).replace(/.*\//, '') : 'managed memory'),
    note: `${sizeText(allocation.bytes)}, ${countText(pages, 'page')}`,
    rows: [],
  };
  lane.rows = Array.from({length: count}, () => ({lane, slices: [], height, gap: 0, top: 0}));
  return lane;
}

/**
 * Numbers the lanes that share a name, in the order of their allocations.
 * @param {Lane[]} lanes
 */
function numberNamesakes(lanes) {
  const names = lanes.map((lane) => lane.name);
  for (const name of new Set(names)) {
    const namesakes = lanes.filter((_, index) => names[index] === name);
    if (namesakes.length > 1) namesakes.forEach((lane, index) => (lane.name += ` #${index + 1}`));
  }
}

/**
 * Allocations of one line and size share a lane if they follow each other, as they do in a loop.
 * @param {Run} run
 */
function pageLanes(run) {
  /** @type {{lane: Lane, until: number}[]} */
  const maps = [];
  for (const allocation of run.managed) {
    const fresh = emptyPageLane(allocation, run.job?.process);
    const start = allocation.page_events.reduce((first, [time]) => Math.min(first, time), Infinity);
    let map = maps.find(({lane, until}) => {
      return lane.name === fresh.name && lane.note === fresh.note && until <= start;
    });
    if (!map) maps.push((map = {lane: fresh, until: 0}));
    map.until = allocation.until;

    const {rows} = map.lane;
    pagesToShow(allocation, rows.length).forEach((page, i) => addStays(rows[i], allocation, page));
  }
  const lanes = maps.map(({lane}) => lane);
  numberNamesakes(lanes);
  return lanes;
}
