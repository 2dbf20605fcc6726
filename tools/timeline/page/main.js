// @ts-check
// Puts the page together.
'use strict';

/**
 * Keeps the canvases up to date, drawing at most once a frame.
 * @param {Chart} chart
 * @returns {() => void} Asks for a new drawing.
 */
function keepDrawn(chart) {
  const rows = chart.lanes.flatMap((lane) => lane.rows);
  const streams = rows.filter((row) => row.slices.some((slice) => slice.call));
  let asked = false;
  const ask = () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      chart.draw();
      drawAxis(byId('axis'), chart.view);
      drawOverview(byId('overview'), chart.view, streams);
    });
  };
  chart.view.addEventListener('change', ask);
  chart.scroller.addEventListener('scroll', ask);
  new ResizeObserver(ask).observe(chart.scroller);
  addEventListener('resize', ask);
  return ask;
}

/** @param {Job} job */
function showJob(job) {
  const {runs} = job;
  const work = runs.flatMap(workLanes);
  const pages = runs.flatMap(pageLanes);
  const lanes = [...work, ...pages].sort((a, b) => (a.process ?? 0) - (b.process ?? 0));
  const exchanges = joinMessages(work);
  const view = new View(Math.max(...runs.map((run) => run.end)));
  const chart = new Chart(lanes, exchanges, view);
  const source = Object.assign({}, ...runs.map((run) => run.source));
  const redraw = keepDrawn(chart);

  /**
   * @param {MouseEvent} pointer
   * @param {Slice} [slice]
   */
  const hover = (pointer, slice) => {
    showTooltip(slice, pointer, source);
    if (slice !== chart.hovered) redraw();
    chart.hovered = slice;
  };
  chart.canvas.addEventListener('pointermove', (event) => {
    hover(event, event.buttons ? undefined : chart.sliceAt(event.offsetX, event.offsetY));
  });
  chart.canvas.addEventListener('pointerleave', hover);
  view.addEventListener('change', () => (byId('tooltip').hidden = true));

  showHeading(job, view.whole);
  showFindings(findingsOf(runs, 'mistakes'), 'mistake');
  showFindings(findingsOf(runs, 'advice'), 'advice');
  showLegend(work, pages, exchanges);
  showBookmarks(bookmarksOf(view.whole, work), chart);
  listenToKeys(chart);
  listenToMouse(chart, byId('overview'));
  return chart;
}

/** Global, for the tests and the browser's console. */
const timeline = showJob(JSON.parse(byId('job').textContent ?? ''));
