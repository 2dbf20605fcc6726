// usage: node decks.mjs BIN_FOLDER
// Builds the decks and inspects them in Chromium, beside a deck of known faults.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import test from 'node:test';

import {findChromium, startChromium, writePdf} from '../../tools/slides/browser.js';
import {decks, writePages} from '../../tools/slides/marp.js';
import {lessons, read} from '../../tools/slides/project.js';
import {Simulator} from '../../tools/slides/simulator.js';
import {faultsOf} from './faults.mjs';

const chromium = findChromium();
if (!chromium) {
  console.log('Test skipped: Chromium is neither on PATH nor in CHROMIUM');
  process.exit(77);
}

test('each lesson has one exercise slide', () => {
  const exerciseSlides = decks().flatMap((deck) => read(deck).match(/(?<=^\{\{exercise )\d\d/gm) ?? []);
  assert.deepEqual(exerciseSlides, lessons().map((lesson) => lesson.slice(0, 2)));
});

test('in Chromium', async (t) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'manygpu slides, '));
  t.after(() => fs.rmSync(folder, {recursive: true}));
  const [faulty, ...pages] =
      writePages(['tests/slides/faulty.md', ...decks()], new Simulator(process.argv[2]), folder);
  const browser = await startChromium(chromium);
  t.after(() => browser.close());

  await t.test('every kind of fault is found', async () => {
    const {faults} = await faultsOf(browser, faulty);
    assert.deepEqual(faults.map((fault) => fault.replace(/: <[^]*|file:.*\//, '')), [
      'slide 2: overflows',
      'slide 3: overflows',
      'slide 4: overflows',
      'slide 5: broken image',
      'slide 6: broken image',
      'slide 7: labels collide',
      'slide 8: too small',
      'slide 9: too small',
      'slide 10: no notes',
      'not within the page: picture.png',
    ]);
  });

  for (const [i, deck] of decks().entries()) {
    await t.test(`${deck} has none`, async () => {
      assert.deepEqual(await faultsOf(browser, pages[i]), {slides: slidesIn(deck), faults: []});
    });
  }

  await t.test('no PDF is made of a deck that needs another file', async () => {
    await assert.rejects(writePdf(browser, faulty), /needs file:.*picture.png/);
  });

  await t.test('a PDF has a page for each slide', async () => {
    const pdf = fs.readFileSync(await writePdf(browser, pages[0]), 'latin1');
    assert.equal(pdf.match(/\/Type \/Page\b/g)?.length, slidesIn(decks()[0]));
  });
});

/** @param {string} deck Its first two rules enclose its settings. */
function slidesIn(deck) {
  return read(deck).split(/^---$/m).length - 2;
}
