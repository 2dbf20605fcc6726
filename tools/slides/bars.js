// Draws a few figures as bars from zero.
import {chart, label, tag, WIDTH} from './markup.js';

/** @typedef {{title: string, value: number, text: string}} Figure */

const LETTER_WIDTH = 15;  // A generous mean, at the theme's large size for charts.
const VALUE_WIDTH = 150;
const SOURCE_HEIGHT = 44;

/**
 * @param {Figure[]} figures
 * @param {'modelled' | 'measured'} kind The theme gives each a color.
 * @param {string} source Where the figures come from.
 */
export function drawBars(figures, kind, source) {
  const step = Math.min(110, Math.floor(400 / figures.length));
  const height = 0.7 * step;
  const left = 20 + LETTER_WIDTH * Math.max(...figures.map(({title}) => title.length));
  const scale = (WIDTH - left - VALUE_WIDTH) / Math.max(...figures.map(({value}) => value));
  const shapes = figures.flatMap(({title, value, text}, i) => {
    const y = (i + 0.5) * step;
    const width = Math.max(2, scale * value);
    return [
      label(left - 18, y, title, {class: 'large', 'text-anchor': 'end'}),
      tag('rect', {class: kind, x: left, y: y - height / 2, width, height, rx: 4}),
      label(left + width + 14, y, text, {class: 'large heading'}),
    ];
  });
  const bottom = figures.length * step + SOURCE_HEIGHT;
  shapes.push(label(WIDTH, bottom - 16, source, {class: 'source'}));
  return chart(bottom, figures.map(({title, text}) => `${title}: ${text}`).join('; '), shapes);
}
