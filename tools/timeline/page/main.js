// @ts-check
// Puts the page together.
'use strict';

/**
 * Keeps the canvases up to date, drawing at most once per frame.
 * @param {Chart} chart
 * @returns {() => void} Asks for a new drawing.
 */
function keepDrawn(chart) {
  const rows = chart.lanes.flatMap((lane) => lane.rows);
  const streams = rows.filter((row) => row.slices.some((slice) => slice.call));
  let asked = false;
  const draw = () => {
    asked = false;
    chart.draw();
    drawAxis(byId('axis'), chart.view);
    drawOverview(byId('overview'), chart.view, streams);
    showFoldButton(chart.layout);
    byId('length').textContent = `${timeText(chart.view.length)} in view, modelled`;
  };
  const ask = () => {
    if (!asked) requestAnimationFrame(draw);
    asked = true;
  };
  chart.addEventListener('change', ask);
  new ResizeObserver(ask).observe(chart.scroller);
  addEventListener('resize', ask);
  // Printing changes the theme too, and does not wait for a frame.
  DARK_THEME.addEventListener('change', draw);
  return ask;
}

/**
 * The pages go right below the GPUs, whose kernels wait for them. Links can take many lanes.
 * @param {Lane[]} work
 * @param {Lane[]} pages
 */
function inChartOrder(work, pages) {
  const isLow = (/** @type {Lane} */ {group}) => group === 'Links' || group === 'Messages';
  const lanes = [...work.filter((lane) => !isLow(lane)), ...pages, ...work.filter(isLow)];
  return lanes.sort((a, b) => (a.process ?? 0) - (b.process ?? 0));
}

/** @param {Job} job */
function showJob(job) {
  const {runs} = job;
  const work = runs.flatMap(workLanes);
  const pages = runs.flatMap(pageLanes);
  const exchanges = joinMessages(work);
  const view = new View(Math.max(...runs.map((run) => run.end)));
  const chart = new Chart(new Layout(inChartOrder(work, pages), runs[0].gpus), exchanges, view);
  const source = Object.assign({}, ...runs.map((run) => run.source));
  const bookmarks = bookmarksOf(view.whole, work);
  const redraw = keepDrawn(chart);

  /**
   * @param {MouseEvent} pointer
   * @param {Slice} [slice]
   */
  const hover = (pointer, slice) => {
    showTooltip(slice === chart.selected ? undefined : slice, pointer, source);
    if (slice !== chart.hovered) redraw();
    chart.hovered = slice;
  };
  chart.canvas.addEventListener('pointermove', (event) => {
    const {buttons, offsetX, offsetY} = event;
    hover(event, buttons ? undefined : chart.sliceAt(offsetX, offsetY, MOUSE_SLACK));
  });
  chart.canvas.addEventListener('pointerleave', hover);
  chart.addEventListener('change', () => (byId('tooltip').hidden = true));
  chart.addEventListener('select', () => showDetails(chart.selected, source));
  byId('fold').addEventListener('click', () => chart.toggleFolding());

  document.body.classList.toggle('embedded', IS_EMBEDDED);
  showHeading(job, view.whole);
  showFindings(findingsOf(runs, 'mistakes'), 'mistake');
  showFindings(findingsOf(runs, 'advice'), 'advice');
  explainRace(findingsOf(runs, 'mistakes'), work);
  showLegend(work, pages, exchanges);
  showBookmarks(bookmarks, view);
  listenToKeys(chart);
  listenToWheel(chart);
  listenToPointers(chart, byId('overview'));
  listenToDetails(chart);
  followAddress(chart, bookmarks);
  return chart;
}

/** Global, for the tests and the browser's console. */
const timeline = showJob(JSON.parse(byId('job').textContent ?? ''));
