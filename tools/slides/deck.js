// Turns a deck into plain Marp Markdown. slides/README.md describes the blocks.
import path from 'node:path';

import {measured, modelled, timeline} from './figures.js';
import {escape, tag} from './markup.js';
import {diagnosis, edit} from './mistakes.js';
import {DeckError, read} from './project.js';
import {code, exercise, output} from './quotes.js';
import {refuseSpoilers} from './spoilers.js';

/**
 * @typedef {import('./simulator.js').Simulator} Simulator
 * @typedef {(rows: string[][], simulator: Simulator) => string} Block
 */

/** @type {Map<string, Block>} */
const BLOCKS =
    new Map(Object.entries({code, diagnosis, edit, exercise, measured, modelled, output, timeline}));

const CELLS_IN_A_ROW = new Map([[timeline, 3], [modelled, 2], [measured, 2]]);

const BLOCK_OR_DIAGRAM = /^\{\{(\w+)(?:([^{]*?)\}\}[ \t]*$)?|^!\[(.*)\]\((.*\.svg)\)[ \t]*$/gm;

const SIZE_WITH_MARGIN = /width="(\d+)" height="(\d+)" viewBox="-(\d+) -\3 \1 \2"/;

/**
 * Within the page, a diagram has the theme's fonts, and the tests can see its text. It loses its
 * white margin, because a slide has a margin of its own.
 * @param {string} file
 * @param {string} description
 */
function diagram(file, description) {
  const drawing = read(file).replace(/^[^]*?<svg\s/, '').replace(/\s*\n\s*/g, ' ')
      .replace(SIZE_WITH_MARGIN, (_, outerWidth, outerHeight, margin) => {
        const [width, height] = [outerWidth - 2 * margin, outerHeight - 2 * margin];
        return `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
      });
  return tag('figure', {}, `<svg role="img" aria-label="${escape(description)}" ${drawing}`);
}

/**
 * @param {string} kind
 * @param {string | undefined} request One row per line, with `|` between its cells.
 * @param {string} earlier
 * @param {Simulator} simulator
 */
function makeBlock(kind, request, earlier, simulator) {
  const block = BLOCKS.get(kind);
  if (!block) throw new DeckError(`there is no block "${kind}"`);
  if (request === undefined) throw new DeckError('this block has no }} at the end of a line');
  const rows = request.trimEnd().split('\n').map((row) => row.split('|').map((cell) => cell.trim()));
  const cells = CELLS_IN_A_ROW.get(block);
  if (cells && (rows.length < 2 || rows.slice(1).some((row) => row.length !== cells))) {
    throw new DeckError(`a row needs ${cells} cells, and the block at least one row`);
  }
  if (block === exercise) refuseSpoilers(earlier, rows[0][0], simulator);
  return block(rows, simulator);
}

/**
 * @param {string} source
 * @param {string} file Where it comes from.
 * @param {Simulator} simulator
 */
export function expand(source, file, simulator) {
  let expanded = '';
  let done = 0;
  for (const {0: whole, 1: kind, 2: request, 3: description, 4: image, index = 0} of
           source.matchAll(BLOCK_OR_DIAGRAM)) {
    expanded += source.slice(done, index);
    done = index + whole.length;
    try {
      expanded += image ? diagram(path.join(path.dirname(file), image), description)
                        : makeBlock(kind, request, expanded, simulator);
    } catch (error) {
      if (!(error instanceof DeckError)) throw error;
      throw new DeckError(`${file}:${source.slice(0, index).split('\n').length}: ${error.message}`);
    }
  }
  return expanded + source.slice(done);
}
