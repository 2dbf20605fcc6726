// @ts-check
// Moves the selection from slice to slice, for the keyboard and for the buttons of the details.
'use strict';

/**
 * Selects a slice, and pans to it if it is out of view.
 * @param {Chart} chart
 * @param {Slice | undefined} slice None leaves the selection as it is.
 */
function goToSlice(chart, slice) {
  if (!slice) return;
  if (!overlap(slice, chart.view)) chart.view.centerOn(slice.start);
  chart.select(slice);
}

/**
 * Selects a slice of the mistake, if one is in view, or else the first that starts in view.
 * @param {Chart} chart
 */
function selectFirst(chart) {
  const {layout, view, scroller} = chart;
  const inView = layout.rows.filter(({top}) => top >= scroller.scrollTop)
                     .flatMap(({slices}) => slices.filter((slice) => overlap(slice, view)));
  const first = inView.find(({start}) => start >= view.start) ?? inView[0];
  goToSlice(chart, inView.find(isParty) ?? first);
}

/**
 * @param {Chart} chart
 * @param {1 | -1} direction 1 is later.
 */
function selectInRow(chart, direction) {
  if (!chart.selected) return;
  const {slices} = chart.selected.row;
  goToSlice(chart, slices[slices.indexOf(chart.selected) + direction]);
}

/**
 * Goes to the next row that has a slice in view, and there to the one that is nearest in time.
 * @param {Chart} chart
 * @param {1 | -1} direction 1 is down.
 */
function selectAcrossRows(chart, direction) {
  const {selected, layout: {rows}, view} = chart;
  if (!selected) return;
  const time = Math.min(Math.max(selected.start, view.start), view.end);
  for (let index = rows.indexOf(selected.row) + direction; rows[index]; index += direction) {
    const slice = slicesAround(rows[index], time).find((near) => overlap(near, view));
    if (!slice) continue;
    chart.select(slice);
    break;
  }
}

/** @param {Chart} chart */
function listenToDetails(chart) {
  byId('previous').addEventListener('click', () => selectInRow(chart, -1));
  byId('next').addEventListener('click', () => selectInRow(chart, 1));
  byId('fit').addEventListener('click', () => chart.selected && chart.view.show(chart.selected));
  byId('close').addEventListener('click', () => {
    chart.select(undefined);
    chart.canvas.focus({preventScroll: true});
  });
}
