// @ts-check
// Moves the view and the selection with the keyboard, the mouse and fingers.
'use strict';

const KEY_ZOOM = 1.5;
const KEY_PAN = 0.15;
const KEY_SCROLL_PIXELS = 60;
const WHEEL_PIXELS_TO_DOUBLE = 300;
const WHEEL_PIXELS_PER_LINE = 30;

/** Pixels by which a pointer may miss a thin slice, or move during a click or a tap. */
const MOUSE_SLACK = 3;
const FINGER_SLACK = 12;

/** In an iframe, the wheel and the up and down keys must still scroll the page around it. */
const IS_EMBEDDED = window.self !== window.top;

/** @typedef {[keys: string[], action: () => void]} Binding */

/**
 * @param {Chart} chart
 * @returns {Binding[]} The letters are Perfetto's.
 */
function viewKeys({view, scroller}) {
  /** @type {Binding[]} */
  const scrolling = [
    [['ArrowUp'], () => scroller.scrollBy(0, -KEY_SCROLL_PIXELS)],
    [['ArrowDown'], () => scroller.scrollBy(0, KEY_SCROLL_PIXELS)],
  ];
  return [
    [['+', '=', 'w'], () => view.zoom(KEY_ZOOM, 0.5)],
    [['-', 's'], () => view.zoom(1 / KEY_ZOOM, 0.5)],
    [['ArrowLeft', 'a'], () => view.pan(-KEY_PAN)],
    [['ArrowRight', 'd'], () => view.pan(KEY_PAN)],
    [['0'], () => view.show(view.whole)],
    ...(IS_EMBEDDED ? [] : scrolling),
  ];
}

/**
 * @param {Chart} chart
 * @returns {Binding[]} For when the chart has the focus.
 */
function selectionKeys(chart) {
  const {selected, view} = chart;
  if (!selected) return [[['Enter'], () => selectFirst(chart)]];
  return [
    [['Enter'], () => view.show(selected)],
    [['ArrowLeft'], () => selectInRow(chart, -1)],
    [['ArrowRight'], () => selectInRow(chart, 1)],
    [['ArrowUp'], () => selectAcrossRows(chart, -1)],
    [['ArrowDown'], () => selectAcrossRows(chart, 1)],
  ];
}

/** @param {Chart} chart */
function listenToKeys(chart) {
  addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === 'Escape') chart.select(undefined);
    const own = event.target === chart.canvas ? selectionKeys(chart) : [];
    const binding = [...own, ...viewKeys(chart)].find(([keys]) => keys.includes(event.key));
    if (!binding) return;
    event.preventDefault();
    binding[1]();
  });
}

/** @param {Chart} chart */
function listenToWheel({canvas, view}) {
  canvas.addEventListener('wheel', (event) => {
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_PIXELS_PER_LINE;
    const [across, down] = [event.deltaX * unit, event.deltaY * unit];
    if (event.shiftKey || Math.abs(across) > Math.abs(down)) {
      view.pan((across || down) / canvas.clientWidth);
    } else if (!IS_EMBEDDED || event.ctrlKey || event.metaKey) {
      // A pinch on a touchpad also comes here, as the wheel with Ctrl.
      view.zoom(2 ** (-down / WHEEL_PIXELS_TO_DOUBLE), event.offsetX / canvas.clientWidth);
    } else {
      return;
    }
    event.preventDefault();
  }, {passive: false});
}

/** @param {PointerEvent} event */
function slackOf({pointerType}) {
  return pointerType === 'touch' ? FINGER_SLACK : MOUSE_SLACK;
}

/**
 * Tells taps and clicks from drags, and follows a drag outside the element too. The browser takes
 * over a finger that moves up or down, and scrolls: see `touch-action` in page.css.
 * @param {HTMLElement} target
 * @param {(event: PointerEvent) => void} tap
 * @param {(now: PointerEvent, before: PointerEvent, otherFinger?: PointerEvent) => void} drag
 */
function onGesture(target, tap, drag) {
  /** @type {Map<number, PointerEvent>} The last event that was used, of each pressed pointer. */
  const pressed = new Map();
  /** @type {PointerEvent | undefined} The press that may still become a tap. */
  let press;
  target.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    target.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, event);
    press = pressed.size === 1 ? event : undefined;
  });
  target.addEventListener('pointermove', (now) => {
    const before = pressed.get(now.pointerId);
    if (!before) return;
    if (press && Math.hypot(now.x - press.x, now.y - press.y) <= slackOf(now)) return;
    press = undefined;
    drag(now, before, [...pressed.values()].find((other) => other !== before));
    pressed.set(now.pointerId, now);
  });
  const release = (/** @type {PointerEvent} */ event) => pressed.delete(event.pointerId);
  target.addEventListener('pointerup', release);
  target.addEventListener('pointercancel', release);
  // Not at the release: the click that follows it would hit a button of the details that it opened.
  target.addEventListener('click', () => press && tap(press));
}

/**
 * @param {Chart} chart
 * @param {HTMLElement} overview
 */
function listenToPointers(chart, overview) {
  const {canvas, scroller, view} = chart;
  canvas.addEventListener('dblclick', () => chart.selected && view.show(chart.selected));

  const select = (/** @type {PointerEvent} */ event) => {
    chart.select(chart.sliceAt(event.offsetX, event.offsetY, slackOf(event)));
  };
  onGesture(canvas, select, (now, before, other) => {
    const {left, width} = canvas.getBoundingClientRect();
    if (other) {
      const spread = (/** @type {PointerEvent} */ {x, y}) => {
        return Math.max(Math.hypot(x - other.x, y - other.y), FINGER_SLACK);
      };
      view.zoom(spread(now) / spread(before), (other.x - left) / width);
      return;
    }
    view.pan((before.x - now.x) / width);
    if (now.pointerType === 'mouse') scroller.scrollBy(0, before.y - now.y);
  });

  const center = (/** @type {PointerEvent} */ {offsetX}) => {
    view.centerOn((offsetX / overview.clientWidth) * view.whole.end);
  };
  onGesture(overview, center, center);
}
