// usage: node decks.mjs full|handout BIN_FOLDER OUTPUT_FOLDER
// Writes the decks as `make slides` does, but no PDFs. Those of a handout give no answer away.
import fs from 'node:fs';
import path from 'node:path';

import {decks, writePages} from '../slides/marp.js';
import {DeckError, read, ROOT} from '../slides/project.js';
import {inScratchFolder} from '../slides/scratch.js';
import {Simulator} from '../slides/simulator.js';

const BETWEEN_SLIDES = '\n---\n';
// Any block but these may quote a solution, or a mistake in one. `code 04` quotes a starter.
const MAY_SHOW_AN_ANSWER = /^\{\{(?!(code (\d\d |common\/|support\/|lessons\/\w+\/README)|exercise|measured|modelled|output|timeline))/m;
// A comment that begins with `_` is one of Marp's directives.
const SPEAKERS_NOTES = /<!--(?!\s*_)[^]*?-->/g;

/** @param {string} deck */
function withoutAnswers(deck) {
  const slides = deck.split(BETWEEN_SLIDES).filter((slide) => !MAY_SHOW_AN_ANSWER.test(slide));
  return slides.join(BETWEEN_SLIDES).replace(SPEAKERS_NOTES, '');
}

/**
 * @param {Simulator} simulator
 * @param {string} folder
 */
function writeHandout(simulator, folder) {
  inScratchFolder((copy) => {
    // The decks name their diagrams by relative paths.
    fs.mkdirSync(path.join(copy, 'slides'));
    for (const name of ['slides/diagrams', 'lessons']) fs.symlinkSync(path.join(ROOT, name), path.join(copy, name));
    for (const deck of decks()) fs.writeFileSync(path.join(copy, deck), withoutAnswers(read(deck)));
    writePages(decks().map((deck) => path.join(copy, deck)), simulator, folder);
  });
}

const [form, bin, folder] = process.argv.slice(2);
try {
  if (form === 'full') writePages(decks(), new Simulator(bin), folder);
  else writeHandout(new Simulator(bin), folder);
} catch (error) {
  if (!(error instanceof DeckError)) throw error;
  console.error(`slides: ${error.message}`);
  process.exitCode = 1;
}
