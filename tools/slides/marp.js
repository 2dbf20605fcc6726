// Has Marp make each deck one HTML file that needs no other.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';

import {expand} from './deck.js';
import {read, ROOT} from './project.js';
import {inScratchFolder} from './scratch.js';

const PACKAGES = fileURLToPath(new URL('node_modules', import.meta.url));

// Marp would fetch emoji and the fonts for math from the network.
const SETTINGS = {html: true, options: {math: false, emoji: {shortcode: false, unicode: false}}};

/** The decks' files, in the order of the course. */
export function decks() {
  const names = fs.readdirSync(path.join(ROOT, 'slides')).filter((name) => /^\d.*\.md$/.test(name));
  return names.sort((a, b) => parseInt(a) - parseInt(b)).map((name) => `slides/${name}`);
}

/**
 * The presenter's view would keep the source's line breaks, in a much narrower column.
 * @param {string} deck
 */
function withNotesUnwrapped(deck) {
  return deck.replace(/(?<=^<!--\n)[^]*?(?=\n-->)/gm, (notes) => notes.replace(/(?<=.)\n(?=.)/g, ' '));
}

export function themeWithFonts() {
  return read('slides/theme.css').replace(/url\('.*node_modules\/(.*)'\)/g, (_, font) => {
    return `url('data:font/woff2;base64,${fs.readFileSync(path.join(PACKAGES, font), 'base64')}')`;
  });
}

/**
 * @param {string[]} files The decks.
 * @param {import('./simulator.js').Simulator} simulator
 * @param {string} folder
 * @returns {string[]} The pages, which are in `folder`.
 */
export function writePages(files, simulator, folder) {
  inScratchFolder((cwd) => {
    const write = (/** @type {string} */ name, /** @type {string} */ text) => {
      fs.writeFileSync(path.join(cwd, name), text);
    };
    for (const file of files) {
      write(path.basename(file), withNotesUnwrapped(expand(read(file), file, simulator)));
    }
    write('theme.css', themeWithFonts());
    write('marp.json', JSON.stringify(SETTINGS));
    execFileSync(path.join(PACKAGES, '.bin/marp'),
                 ['--no-stdin', '--config-file', 'marp.json', '--theme', 'theme.css',
                  '--input-dir', '.', '--output', path.resolve(folder)], {cwd, stdio: 'pipe'});
  });
  return files.map((file) => path.join(folder, `${path.basename(file, '.md')}.html`));
}
