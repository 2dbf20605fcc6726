// A deck may go over an exercise after its exercise slide, but must not show the answer before.
import {plainText} from './markup.js';
import {DeckError, read, starterFile} from './project.js';

const SHORTEST_TELLING_LINE = 16;

/** @param {string} text */
function squeezed(text) {
  return text.replace(/\s|;/g, '');
}

/**
 * @param {string} earlier All of the deck before the exercise slide, notes included.
 * @param {string} lesson
 * @param {import('./simulator.js').Simulator} simulator
 */
export function refuseSpoilers(earlier, lesson, simulator) {
  const shown = squeezed(plainText(earlier));
  const given = squeezed(read(starterFile(lesson)));
  simulator.exercisesOf(lesson).forEach(({body}, i) => {
    for (const line of body) {
      const answer = squeezed(line.replace(/CHECK\((.*)\);/, '$1'));
      if (answer.length < SHORTEST_TELLING_LINE || given.includes(answer)) continue;
      if (shown.includes(answer)) {
        throw new DeckError(`an earlier slide gives away exercise ${i + 1}: ${line.trim()}`);
      }
    }
  });
}
