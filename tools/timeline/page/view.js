// @ts-check
// The span of time that is on the screen.
'use strict';

/** Microseconds. */
const SHORTEST_VIEW = 0.05;

/** Of a span's length, left free on each side. */
const VIEW_MARGIN = 0.02;

/** Sends a `change` event whenever it moves. */
class View extends EventTarget {
  /** @type {Span | undefined} What `show` was given, until the view moves again. */
  fitted;

  /** @param {number} runEnd */
  constructor(runEnd) {
    super();
    this.whole = {start: 0, end: runEnd};
    this.start = 0;
    this.length = runEnd;
  }

  get end() {
    return this.start + this.length;
  }

  /** @param {Span} span */
  show(span) {
    const length = (span.end - span.start) * (1 + 2 * VIEW_MARGIN);
    this.#place((span.start + span.end) / 2, 0.5, length, span);
  }

  /** @param {Span} span Shown with no margin. */
  showExactly({start, end}) {
    this.#place(start, 0, end - start);
  }

  /**
   * @param {number} factor Above 1 zooms in.
   * @param {number} fraction The part of the width, from the left, that stays where it is.
   */
  zoom(factor, fraction) {
    this.#place(this.start + fraction * this.length, fraction, this.length / factor);
  }

  /** @param {number} fraction Of the width, toward later times. */
  pan(fraction) {
    this.#place(this.start, -fraction, this.length);
  }

  /** @param {number} time */
  centerOn(time) {
    this.#place(time, 0.5, this.length);
  }

  /**
   * Puts `time` at a fraction of the width, as nearly as the run's ends allow.
   * @param {number} time
   * @param {number} fraction
   * @param {number} length
   * @param {Span} [fitted]
   */
  #place(time, fraction, length, fitted) {
    this.fitted = fitted;
    const limit = this.whole.end * (1 + VIEW_MARGIN);
    this.length = Math.min(Math.max(length, SHORTEST_VIEW), limit);
    this.start = Math.min(Math.max(time - fraction * this.length, 0), limit - this.length);
    this.dispatchEvent(new Event('change'));
  }
}
