// usage: node diagrams.mjs
// The lessons' pages show the diagrams as plain images: on any background, and in the reader's font.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import {findChromium, startChromium} from '../../tools/slides/browser.js';
import {themeWithFonts} from '../../tools/slides/marp.js';
import {read, ROOT} from '../../tools/slides/project.js';

const chromium = findChromium();
if (!chromium) {
  console.log('Test skipped: Chromium is neither on PATH nor in CHROMIUM');
  process.exit(77);
}

/**
 * Runs within the page, so it can use nothing from outside itself.
 * @param {string} source
 */
function inspectDiagram(source) {
  const GROWTH = 1.08;
  const SLACK = 8;

  document.body.innerHTML = source;
  const svg = /** @type {SVGSVGElement} */ (document.querySelector('svg'));
  const labels = [...svg.querySelectorAll('text')];
  const widthsWith = (/** @type {string} */ style) => {
    svg.style.cssText += style;
    return labels.map((label) => label.getComputedTextLength());
  };
  const widths = widthsWith("font-family: 'DejaVu Sans', Verdana, sans-serif");
  const asDrawn = widthsWith("font-family: 'Source Sans 3'; font-size-adjust: none");
  const faults = labels.filter((_, i) => widths[i] > GROWTH * asDrawn[i] + SLACK)
      .map((label) => `too wide: ${label.textContent}`);

  const background = svg.querySelector('.background[fill="white"]');
  const [behind, whole] = [background, svg].map((shape) => JSON.stringify(shape?.getBoundingClientRect()));
  return behind === whole ? faults : [...faults, 'no background'];
}

test('in Chromium', async (t) => {
  const browser = await startChromium(chromium);
  t.after(() => browser.close());
  const tab = await browser.newPage();
  await tab.addStyleTag({content: themeWithFonts()});
  await tab.evaluate(() => Promise.all([...document.fonts].map((font) => font.load())));

  await t.test('both kinds of fault are found', async () => {
    const faulty = '<svg font-size="26"><text>a label in a wide font</text></svg>';
    assert.deepEqual(await tab.evaluate(inspectDiagram, faulty),
                     ['too wide: a label in a wide font', 'no background']);
  });

  for (const name of fs.readdirSync(path.join(ROOT, 'slides/diagrams'))) {
    await t.test(`${name} has neither`, async () => {
      assert.deepEqual(await tab.evaluate(inspectDiagram, read(`slides/diagrams/${name}`)), []);
    });
  }
});
