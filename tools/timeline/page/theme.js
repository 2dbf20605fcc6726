// @ts-check
// Gives the canvases the colors of the current theme, light or dark.
'use strict';

/** In an iframe, this follows the iframe's `color-scheme`. */
const DARK_THEME = matchMedia('screen and (prefers-color-scheme: dark)');

/** @param {'paper' | 'ink' | 'faint' | 'rule' | 'grid' | 'alarm'} name A variable of page.css. */
function themeColor(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** @param {Paint} paint */
function inTheme(paint) {
  return (DARK_THEME.matches && paint.dark) || paint;
}

/** @param {Paint} paint */
function swatch({fill, dark}) {
  const square = element('span', 'swatch');
  square.style.setProperty('--light', fill);
  square.style.setProperty('--dark', dark?.fill ?? fill);
  return square;
}
