// @ts-check
// Keeps the address's # part and the view in step, so that a view can be shared.
// docs/timeline.md describes its forms.
'use strict';

/** Milliseconds. Browsers limit how often a page may change its address. */
const ADDRESS_DELAY = 150;

/**
 * @param {string} hash With its #.
 * @param {Bookmark[]} bookmarks
 */
function bookmarkNamedBy(hash, bookmarks) {
  try {
    return bookmarks.find(({name}) => decodeURIComponent(hash) === `#${name}`);
  } catch {
    return undefined;  // A stray % names nothing.
  }
}

/**
 * @param {Chart} chart
 * @param {Bookmark[]} bookmarks
 */
function hashOfView({view, lanes, layout, selected, scroller}, bookmarks) {
  const fields = new URLSearchParams();
  // A range may have the name of an earlier button, and then the name does not lead to it.
  const bookmark = bookmarks.find(({span}) => span === view.fitted);
  const named = bookmark?.name && bookmark === bookmarks.find(({name}) => name === bookmark.name);
  if (named) {
    fields.set('range', bookmark.name);
  } else {
    fields.set('from', view.start.toFixed(3));
    fields.set('to', view.end.toFixed(3));
  }
  if (selected) {
    const {row, row: {lane}} = selected;
    const path = [lanes.indexOf(lane), lane.rows.indexOf(row), row.slices.indexOf(selected)];
    fields.set('slice', path.join('.'));
  }
  if (layout.unfolded) fields.set('lanes', 'all');
  if (scroller.scrollTop >= 1) fields.set('scroll', scroller.scrollTop.toFixed(0));
  return `#${named && [...fields].length === 1 ? encodeURIComponent(bookmark.name) : fields}`;
}

/**
 * Whatever the address lacks, or has in a form that makes no sense, gets its default.
 * @param {Chart} chart
 * @param {Bookmark[]} bookmarks
 */
function showAddressedView(chart, bookmarks) {
  const {view, lanes, layout, scroller} = chart;
  const named = bookmarkNamedBy(location.hash, bookmarks);
  const fields = new URLSearchParams(named ? '' : location.hash.slice(1));
  const number = (/** @type {string} */ key) => parseFloat(fields.get(key) ?? '');

  layout.unfolded = fields.get('lanes') === 'all';
  layout.hideIdleLanes();
  const [start, end] = [number('from'), number('to')];
  if (start < end && Number.isFinite(end - start)) {
    view.showExactly({start, end});
  } else {
    const range = bookmarks.find(({name}) => name === fields.get('range'));
    view.show((named ?? range ?? mostInteresting(bookmarks)).span);
  }
  chart.draw();
  scroller.scrollTop = number('scroll') || 0;
  const party = slicesOf(lanes).filter((slice) => isParty(slice) && overlap(slice, view)).at(-1);
  if (party && !fields.has('scroll')) chart.scrollTo(party.row);

  const [lane, row, index] = (fields.get('slice') ?? '').split('.').map(Number);
  chart.select(lanes[lane]?.rows[row]?.slices[index]);
}

/**
 * Replaces the address and never adds one, so that Back leaves the page, or the page around it.
 * @param {Chart} chart
 * @param {Bookmark[]} bookmarks
 */
function followAddress(chart, bookmarks) {
  let timer = 0;
  let written = '';
  const write = () => {
    const hash = hashOfView(chart, bookmarks);
    if (hash === written) return;
    const address = new URL(location.href);
    address.hash = written = hash;
    history.replaceState(null, '', address);
    byId('own-tab').setAttribute('href', address.href);
  };
  const read = () => {
    showAddressedView(chart, bookmarks);
    written = hashOfView(chart, bookmarks);
    byId('own-tab').setAttribute('href', location.href);
  };
  read();
  addEventListener('hashchange', read);
  chart.addEventListener('change', () => {
    clearTimeout(timer);
    timer = setTimeout(write, ADDRESS_DELAY);
  });
}
