// Writes HTML and SVG in which text stays text.

/** @typedef {Record<string, string | number>} Attributes */

/** @param {string | number} words */
export function escape(words) {
  return String(words).replace(/[&<>"\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * The words of some markup, without the tags that only style them.
 * @param {string} markup
 */
export function plainText(markup) {
  return markup.replace(/<\/?(b|code|mark|span)>/g, '')
      .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(Number(code)));
}

/**
 * @param {string} name
 * @param {Attributes} attributes
 * @param {string[]} children Markup.
 */
export function tag(name, attributes, ...children) {
  const pairs = Object.entries(attributes).map(([key, value]) => {
    return ` ${key}="${typeof value === 'number' ? Number(value.toFixed(1)) : escape(value)}"`;
  });
  return `<${name}${pairs.join('')}>${children.join('')}</${name}>`;
}

/**
 * SVG text, centered on the height `y`.
 * @param {number} x
 * @param {number} y
 * @param {string} words
 * @param {Attributes} style
 */
export function label(x, y, words, style = {}) {
  return tag('text', {x, y, dy: '0.33em', ...style}, escape(words));
}

/** The width of a slide within its margins. */
export const WIDTH = 1152;

export const MODELLED = 'modelled by the simulator';

/**
 * @param {number} height
 * @param {string} description For those who cannot see it.
 * @param {string[]} shapes
 */
export function chart(height, description, shapes) {
  const size = {width: WIDTH, height, viewBox: `0 0 ${WIDTH} ${height}`};
  const attributes = {class: 'chart', role: 'img', 'aria-label': description, ...size};
  return tag('figure', {}, tag('svg', attributes, ...shapes));
}

/**
 * @param {number} seconds
 * @param {number} longest Of the chart, all of whose times have one unit.
 */
export function duration(seconds, longest) {
  const [scale, unit] = longest >= 1e-3 ? [1e3, 'ms'] : [1e6, 'µs'];
  return `${Number((seconds * scale).toPrecision(3))} ${unit}`;
}
