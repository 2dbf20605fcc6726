// @ts-check
// Draws the lanes. The canvas covers only what is on the screen, and their names scroll beside it.
'use strict';

const NARROWEST_CAPTION = 24;
const LOWEST_CAPTION = 12;
const FEWEST_LETTERS = 5;

/** Sends `select` when the selection changes, and `change` when anything that is shown does. */
class Chart extends EventTarget {
  /** @type {Slice | undefined} */
  hovered;

  /** @type {Slice | undefined} */
  selected;

  /**
   * @param {Layout} layout
   * @param {Exchange[]} exchanges
   * @param {View} view
   */
  constructor(layout, exchanges, view) {
    super();
    this.layout = layout;
    this.lanes = layout.lanes;
    this.exchanges = exchanges;
    this.view = view;
    this.canvas = byId('chart');
    this.scroller = byId('scroller');
    this.scroller.addEventListener('scroll', () => this.#changed());
    view.addEventListener('change', () => {
      if (view.fitted && view.fitted !== this.selected) layout.hideIdleLanes();
      this.#changed();
    });
  }

  /** @param {Slice | undefined} slice */
  select(slice) {
    if (slice === this.selected) return;
    this.selected = slice;
    this.dispatchEvent(new Event('select'));
    this.#changed();
    if (slice) this.scrollTo(slice.row);
  }

  /**
   * Scrolls as little as it can. Unlike `scrollIntoView`, it never scrolls a page around this one.
   * @param {Row} row
   */
  scrollTo(row) {
    this.draw();  // The lanes, or the room for them, may just have changed.
    const {scrollTop, clientHeight} = this.scroller;
    const least = row.top + row.height + LANE_PADDING - clientHeight;
    this.scroller.scrollTop = Math.min(Math.max(scrollTop, least), row.top);
  }

  toggleFolding() {
    this.layout.unfolded = !this.layout.unfolded;
    this.layout.hideIdleLanes();
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event('change'));
  }

  /**
   * @param {number} x From the canvas's corner.
   * @param {number} y
   * @param {number} slack Pixels by which `x` may miss the slice.
   * @returns {Slice | undefined}
   */
  sliceAt(x, y, slack) {
    const depth = y + this.scroller.scrollTop;
    const timePerPixel = this.view.length / this.canvas.clientWidth;
    const time = this.view.start + x * timePerPixel;
    // The rows of folded threads lie on top of each other, and the last is the one that is seen.
    return this.layout.rows
        .filter(({top, height, gap}) => top <= depth && depth < top + height + gap)
        .reverse()
        .flatMap((row) => slicesAround(row, time))
        .filter((slice) => distanceTo(slice, time) <= slack * timePerPixel)
        .sort((a, b) => distanceTo(a, time) - distanceTo(b, time))[0];
  }

  /**
   * From the canvas's corner, and cut off just outside it.
   * @param {Slice} slice
   */
  boxOf({start, end, row}) {
    const width = this.canvas.clientWidth;
    const [left, right] = [start, end].map((time) => {
      const x = Math.round(((time - this.view.start) / this.view.length) * width);
      return Math.min(Math.max(x, -width), 2 * width);
    });
    const top = row.top - this.scroller.scrollTop;
    return new DOMRect(left, top, Math.max(right - left, 1), row.height);
  }

  draw() {
    this.layout.update(this.view, this.selected);
    // The canvas must not prop the scroller open when the window shrinks.
    this.canvas.style.height = '0';
    const {clientHeight: height, scrollTop} = this.scroller;
    this.canvas.style.height = `${height}px`;
    const width = this.canvas.clientWidth;
    const context = freshContext(this.canvas);

    context.fillStyle = themeColor('grid');
    for (const {x} of ticksOf(this.view, width)) context.fillRect(x, 0, 1, height);
    context.fillStyle = themeColor('rule');
    for (const rule of this.layout.rules) {
      context.fillRect(0, rule.top - scrollTop, width, rule.height);
    }

    for (const row of this.layout.rows) {
      const top = row.top - scrollTop;
      if (top + row.height < 0 || top > height) continue;
      forEachVisible(row.slices, this.view, width, (slice, left, right) => {
        drawSlice(context, slice, {x: left, y: top, width: right - left, height: row.height});
      });
    }
    this.#drawExchanges(context, width);
    for (const slice of [this.selected, this.hovered]) {
      if (slice) this.#drawFocus(context, slice);
    }
  }

  /**
   * A moment of a slice, from the canvas's corner.
   * @param {Slice} slice
   * @param {number} time
   */
  pointOf = ({row}, time) => {
    const x = ((time - this.view.start) / this.view.length) * this.canvas.clientWidth;
    return new DOMPoint(x, row.top + row.height / 2 - this.scroller.scrollTop);
  };

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} width
   */
  #drawExchanges(context, width) {
    const {view} = this;
    const inView = this.exchanges.filter(({start, end}) => start < view.end && end > view.start);
    const crowded = inView.length * ROOM_PER_EXCHANGE > width;
    byId('legend').classList.toggle('crowded', crowded);
    if (crowded) return;
    context.strokeStyle = context.fillStyle = themeColor('ink');
    context.lineWidth = 1;
    context.globalAlpha = 0.5;
    for (const exchange of inView) drawExchange(context, exchange, this.pointOf);
    context.globalAlpha = 1;
  }

  /**
   * Outlines a slice, and joins a call to its work, and the parts of an exchange.
   * @param {CanvasRenderingContext2D} context
   * @param {Slice} slice
   */
  #drawFocus(context, slice) {
    const partners = [slice.call, slice.work];
    const ends = partners.map((end) => (end && this.layout.rows.includes(end.row) ? end : slice));
    const [from, to] = ends.map((end) => this.boxOf(end));
    context.strokeStyle = context.fillStyle = themeColor('ink');
    context.lineWidth = 1.5;
    const parts = slice.exchange?.parts.map((part) => this.boxOf(part)) ?? [];
    for (const {x, y, width, height} of [from, to, ...parts]) {
      context.strokeRect(x, y, width, height);
    }
    if (slice.exchange) drawExchange(context, slice.exchange, this.pointOf);
    if (ends[0] === ends[1]) return;

    const middle = (from.bottom + to.top) / 2;
    context.beginPath();
    context.moveTo(from.x, from.bottom);
    context.bezierCurveTo(from.x, middle, to.x, middle, to.x, to.top - 5);
    context.stroke();
    context.fill(new Path2D(`M${to.x} ${to.top} l-4 -7 h8 z`));
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Slice} slice
 * @param {{x: number, y: number, width: number, height: number}} box
 */
function drawSlice(context, slice, {x, y, width, height}) {
  const {label} = slice;
  const paint = inTheme(slice.paint);
  const seam = width > 3 ? 1 : 0;
  context.fillStyle = paint.fill;
  context.globalAlpha = label.args.unfinished ? 0.6 : 1;
  context.fillRect(x, y, width - seam, height - (height > 8 && label.kind === 'page' ? 1 : 0));
  context.globalAlpha = 1;
  if (isBlamed(slice)) {
    context.strokeStyle = themeColor('alarm');
    context.lineWidth = 3;
    context.strokeRect(x, y, width, height);
  }
  if (width < NARROWEST_CAPTION || height < LOWEST_CAPTION) return;
  context.fillStyle = paint.ink;
  context.fillText(fittingCaption(context, slice, width - 7), x + 4, y + height / 2 + 0.5);
}

/**
 * A figure is written whole or not at all, because a part of a number would mislead.
 * @param {CanvasRenderingContext2D} context
 * @param {Slice} slice
 * @param {number} room Pixels.
 */
function fittingCaption(context, {text, figure}, room) {
  const ending = figure ? `, ${figure}` : '';
  const beginning = shortened(context, text, room - context.measureText(ending).width);
  return beginning ? beginning + ending : shortened(context, text, room);
}

/**
 * What fits of a text, if that is enough to tell anything.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} room Pixels.
 */
function shortened(context, text, room) {
  const {width} = context.measureText(text);
  if (width <= room) return text;
  const letters = Math.floor((text.length * room) / width) - 2;
  return letters < FEWEST_LETTERS ? '' : `${text.slice(0, letters)}…`;
}
