// @ts-check
// Puts numbers into words, and words into the page. The program's names only ever become text.
'use strict';

/**
 * Three significant digits, in the largest unit that fits.
 * @param {number} value In the first of the units.
 * @param {number} factor From one unit to the next.
 * @param {string[]} units
 */
function scaled(value, factor, units) {
  let unit = 0;
  while (unit + 1 < units.length && value >= factor ** (unit + 1)) ++unit;
  const number = value / factor ** unit;
  return `${number >= 100 ? Math.round(number) : Number(number.toPrecision(3))} ${units[unit]}`;
}

/** @param {number} microseconds */
function timeText(microseconds) {
  return scaled(microseconds * 1000, 1000, ['ns', 'µs', 'ms', 's']);
}

/** @param {number} bytes */
function sizeText(bytes) {
  return scaled(bytes, 1024, [bytes === 1 ? 'byte' : 'bytes', 'KiB', 'MiB', 'GiB', 'TiB']);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function countText(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {unknown[]} numbers */
function processesText(numbers) {
  return `${numbers.length === 1 ? 'process' : 'processes'} ${numbers.join(', ')}`;
}

/** @param {SourceLine} line */
function lineText(line) {
  return `${line.file}:${line.line}`;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
