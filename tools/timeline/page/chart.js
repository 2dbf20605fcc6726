// @ts-check
// Draws the lanes. The canvas covers only what is on the screen, and their names scroll beside it.
'use strict';

const LANE_PADDING = 2;
const NOTED_LANE_HEIGHT = 38;
const PROCESS_HEADING_HEIGHT = 20;
const NARROWEST_CAPTION = 24;
const LOWEST_CAPTION = 12;
const FEWEST_LETTERS = 5;

/** Pixels by which the pointer may miss a thin slice. */
const POINTER_SLACK = 3;

class Chart {
  /** @type {Slice | undefined} */
  hovered;

  /** @type {Set<Lane>} */
  #shown = new Set();

  /** @type {Row[]} Of the lanes that are shown. */
  #rows = [];

  /** @type {{top: number, height: number}[]} Where each process and each group begins. */
  #rules = [];

  /**
   * @param {Lane[]} lanes
   * @param {Exchange[]} exchanges
   * @param {View} view
   */
  constructor(lanes, exchanges, view) {
    this.lanes = lanes;
    this.exchanges = exchanges;
    this.view = view;
    this.canvas = byId('chart');
    this.scroller = byId('scroller');
  }

  /** Lanes appear as their work comes into view. They go only here, so that zooming is steady. */
  hideIdleLanes() {
    this.#shown.clear();
  }

  /**
   * @param {number} x From the canvas's corner.
   * @param {number} y
   */
  sliceAt(x, y) {
    const depth = y + this.scroller.scrollTop;
    const row = this.#rows.find(({top, height, gap}) => top <= depth && depth < top + height + gap);
    if (!row) return undefined;
    const timePerPixel = this.view.length / this.canvas.clientWidth;
    const time = this.view.start + x * timePerPixel;
    const next = firstEndingAfter(row.slices, time);
    const miss = (/** @type {Span} */ {start, end}) => Math.max(start - time, time - end, 0);
    const [nearest] = row.slices.slice(Math.max(next - 1, 0), next + 1)
                          .sort((a, b) => miss(a) - miss(b));
    return nearest && miss(nearest) <= POINTER_SLACK * timePerPixel ? nearest : undefined;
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
    this.#showBusyLanes();
    // The canvas must not prop the scroller open when the window shrinks.
    this.canvas.style.height = '0';
    const {clientHeight: height, scrollTop} = this.scroller;
    this.canvas.style.height = `${height}px`;
    const width = this.canvas.clientWidth;
    const context = freshContext(this.canvas);

    context.fillStyle = COLOURS.grid;
    for (const {x} of ticksOf(this.view, width)) context.fillRect(x, 0, 1, height);
    context.fillStyle = COLOURS.rule;
    for (const rule of this.#rules) context.fillRect(0, rule.top - scrollTop, width, rule.height);

    for (const row of this.#rows) {
      const top = row.top - scrollTop;
      if (top + row.height < 0 || top > height) continue;
      forEachVisible(row.slices, this.view, width, (slice, left, right) => {
        drawSlice(context, slice, {x: left, y: top, width: right - left, height: row.height});
      });
    }
    this.#drawExchanges(context, width);
    if (this.hovered) this.#drawFocus(context, this.hovered);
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
    context.strokeStyle = context.fillStyle = COLOURS.exchange;
    context.lineWidth = 1;
    for (const exchange of inView) drawExchange(context, exchange, this.pointOf);
  }

  /**
   * Outlines a slice, and joins a call to its work, and the parts of an exchange.
   * @param {CanvasRenderingContext2D} context
   * @param {Slice} slice
   */
  #drawFocus(context, slice) {
    const partners = [slice.call, slice.work];
    const ends = partners.map((end) => (end && this.#rows.includes(end.row) ? end : slice));
    const [from, to] = ends.map((end) => this.boxOf(end));
    context.strokeStyle = context.fillStyle = COLOURS.ink;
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

  /**
   * The host and each GPU keep a lane in any case: that they are idle is worth seeing. The lanes of
   * messages all stay, since an arrow may cross the view on its way to one.
   */
  #showBusyLanes() {
    const before = this.#shown.size;
    for (const lane of this.lanes) {
      if (lane.group === 'Messages' || isBusy(lane, this.view)) this.#shown.add(lane);
    }
    const groups = new Set([...this.#shown].map(groupOf));
    for (const lane of this.lanes) {
      if (groups.has(groupOf(lane)) || !/^(Host|GPU)/.test(lane.group)) continue;
      this.#shown.add(lane);
      groups.add(groupOf(lane));
    }
    if (this.#shown.size > before) this.#layOut(this.lanes.filter((lane) => this.#shown.has(lane)));
  }

  /**
   * Writes the names of the lanes, and gives each row its place.
   * @param {Lane[]} lanes
   */
  #layOut(lanes) {
    const names = byId('names');
    names.replaceChildren();
    this.#rows = lanes.flatMap((lane) => lane.rows);
    this.#rules = [];
    let top = 0;
    let group = names;
    lanes.forEach((lane, index) => {
      const above = lanes[index - 1];
      if (lane.process !== above?.process) {
        const heading = element('h2', 'process', processesText([lane.process]));
        heading.style.height = `${PROCESS_HEADING_HEIGHT}px`;
        names.append(heading);
        this.#rules.push({top, height: PROCESS_HEADING_HEIGHT});
        top += PROCESS_HEADING_HEIGHT;
      }
      if (!above || groupOf(lane) !== groupOf(above)) {
        group = element('div', '');
        names.append(element('section', 'group', element('h2', '', lane.group), group));
        this.#rules.push({top: top++, height: 1});
      }
      let height = LANE_PADDING;
      for (const row of lane.rows) {
        row.top = top + height;
        height += row.height + row.gap;
      }
      height = Math.max(height + LANE_PADDING, lane.note ? NOTED_LANE_HEIGHT : 0);
      top += height;

      const name = element('div', 'lane', lane.name, element('small', '', lane.note));
      name.style.height = `${height}px`;
      group.append(name);
    });
  }
}

/**
 * Tells apart the groups that have one name in several processes.
 * @param {Lane} lane
 */
function groupOf({process, group}) {
  return `${process} ${group}`;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Slice} slice
 * @param {{x: number, y: number, width: number, height: number}} box
 */
function drawSlice(context, {text, label, paint}, {x, y, width, height}) {
  const seam = width > 3 ? 1 : 0;
  context.fillStyle = paint.fill;
  context.globalAlpha = label.args.unfinished ? 0.6 : 1;
  context.fillRect(x, y, width - seam, height - (height > 8 && label.kind === 'page' ? 1 : 0));
  context.globalAlpha = 1;
  if (label.args.mistake) {
    context.strokeStyle = COLOURS.alarm;
    context.lineWidth = 3;
    context.strokeRect(x, y, width, height);
  }
  if (width < NARROWEST_CAPTION || height < LOWEST_CAPTION) return;
  context.fillStyle = paint.ink;
  context.fillText(shortened(context, text, width - 7), x + 4, y + height / 2 + 0.5);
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
