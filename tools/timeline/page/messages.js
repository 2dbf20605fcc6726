// @ts-check
// Joins each send to its receive, and the parts of a collective to each other.
'use strict';

/**
 * @typedef {object} Exchange A message or a collective.
 * @property {number} start
 * @property {number} end
 * @property {Slice[]} parts From the top of the chart down.
 */

/** Pixels of width for each exchange. With less, the lines would only hide the lanes. */
const ROOM_PER_EXCHANGE = 8;

const ARROW_HEAD = new Path2D('M0 0 l-8 -3.5 v7 z');
const KNOT_RADIUS = 2.5;

/** @param {Label} label */
function isMessage({kind}) {
  return kind === 'send' || kind === 'receive' || kind === 'collective';
}

/**
 * Gathers the slices that share an id, and tells each of them.
 * @param {Lane[]} lanes
 */
function joinMessages(lanes) {
  /** @type {Map<string, Slice[]>} */
  const partsById = new Map();
  for (const slice of slicesOf(lanes)) {
    if (slice.id === undefined) continue;
    const parts = partsById.get(slice.id) ?? [];
    parts.push(slice);
    partsById.set(slice.id, parts);
  }
  return [...partsById.values()].map((parts) => {
    /** @type {Exchange} */
    const exchange = {...spanOfAll(parts), parts};
    for (const part of parts) part.exchange = exchange;
    return exchange;
  });
}

/**
 * @param {Exchange | undefined} exchange
 * @param {string} kind
 */
function partOf(exchange, kind) {
  return exchange?.parts.find((part) => part.label.kind === kind);
}

/**
 * An arrow goes from the start of a send to the end of its receive, and so never back in time. A
 * line with knots joins the ends of a collective's parts. Both take the context's color and width.
 * @param {CanvasRenderingContext2D} context
 * @param {Exchange} exchange
 * @param {(slice: Slice, time: number) => DOMPoint} pointOf
 */
function drawExchange(context, exchange, pointOf) {
  const send = partOf(exchange, 'send');
  const receive = partOf(exchange, 'receive');
  if (send && receive) {
    drawArrow(context, pointOf(send, send.start), pointOf(receive, receive.end));
  } else if (exchange.parts.length > 1) {
    drawTie(context, exchange.parts.map((part) => pointOf(part, part.end)));
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {DOMPoint[]} points
 */
function drawLine(context, points) {
  context.beginPath();
  for (const {x, y} of points) context.lineTo(x, y);
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {DOMPoint} from
 * @param {DOMPoint} to
 */
function drawArrow(context, from, to) {
  drawLine(context, [from, to]);
  context.save();
  context.translate(to.x, to.y);
  context.rotate(Math.atan2(to.y - from.y, to.x - from.x));
  context.fill(ARROW_HEAD);
  context.restore();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {DOMPoint[]} knots
 */
function drawTie(context, knots) {
  drawLine(context, knots);
  for (const {x, y} of knots) {
    context.beginPath();
    context.arc(x, y, KNOT_RADIUS, 0, 2 * Math.PI);
    context.fill();
  }
}
