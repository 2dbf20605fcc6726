// @ts-check
// Turns managed allocations into lanes: a row is a page, and a slice is its stay in one place.
'use strict';

const MAX_PAGE_ROWS = 48;
const PAGE_MAP_HEIGHT = 56;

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
 * @param {Row} row
 * @param {Allocation} allocation
 * @param {number} page
 */
function addStays(row, allocation, page) {
  const {file, line, called_from, bytes} = allocation;
  const events = allocation.page_events.filter(([, first, count]) => {
    return first <= page && page < first + count;
  });
  // GPUs that work side by side are simulated in turns, so the events are not in order of time.
  events.sort((a, b) => a[0] - b[0]);
  const lasting = events.filter(([time], index) => time !== events[index + 1]?.[0]);
  const changes = lasting.filter(([, , , holders], index) => holders !== lasting[index - 1]?.[3]);

  changes.forEach(([start, , , holders], index) => {
    if (holders === 0) return;
    const end = changes[index + 1]?.[0] ?? Math.max(start, allocation.until);
    const text = holderNames(holders).join(', ');
    const args = {file, line, called_from, held_by: text, allocated_bytes: bytes};
    const label = {name: `page ${page} of ${pageCount(allocation)}`, kind: 'page', args};
    row.slices.push({start, end, text, label, paint: holderPaint(holders), row});
  });
}

/**
 * @param {Allocation} allocation
 * @returns {Lane}
 */
function emptyPageLane(allocation) {
  const pages = pageCount(allocation);
  const count = Math.min(pages, MAX_PAGE_ROWS);
  const height = Math.min(ROW_HEIGHT, Math.floor(PAGE_MAP_HEIGHT / count));
  const place = allocation.called_from ?? allocation;
  return {
    group: 'Pages',
    name: allocation.name ?? (place.file ? lineText(place).replace(/.*\//, '') : 'managed memory'),
    note: `${sizeText(allocation.bytes)}, ${countText(pages, 'page')}`,
    rows: Array.from({length: count}, () => ({slices: [], height, gap: 0, top: 0})),
  };
}

/**
 * Allocations of one line and size share a lane if they follow each other, as they do in a loop.
 * @param {Run} run
 */
function pageLanes(run) {
  /** @type {{lane: Lane, until: number}[]} */
  const maps = [];
  for (const allocation of run.managed) {
    const fresh = emptyPageLane(allocation);
    const start = allocation.page_events.reduce((first, [time]) => Math.min(first, time), Infinity);
    let map = maps.find(({lane, until}) => {
      return lane.name === fresh.name && lane.note === fresh.note && until <= start;
    });
    if (!map) maps.push((map = {lane: fresh, until: 0}));
    map.until = allocation.until;

    const {rows} = map.lane;
    pagesToShow(allocation, rows.length).forEach((page, i) => addStays(rows[i], allocation, page));
  }
  return maps.map(({lane}) => ({...lane, process: run.job?.process}));
}
