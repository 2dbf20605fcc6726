// The blocks that show a lesson's mistake on purpose, large enough for the back of a room.
// They quote the lesson's page, which `make pages` generates from a real run.
import {escape, tag} from './markup.js';
import {DeckError, pageFile, read} from './project.js';

/** @typedef {import('./deck.js').Block} Block */

const EDIT_AND_DIAGNOSIS =
    /<!-- generated: (?:mistake|wrong).*?```diff\n(.*?)\n```.*?```console\n\$[^\n]*\n(.*?)\n```/s;
const LOCATION = /[\w.]+:\d+/g;
const LONGEST_ADVICE = 280;  // Characters, which fill at most four lines.

/** @param {string} lesson */
function mistakeOf(lesson) {
  const found = read(pageFile(lesson)).match(EDIT_AND_DIAGNOSIS);
  if (!found) throw new DeckError(`${pageFile(lesson)} has no mistake`);
  return {edit: found[1], diagnosis: found[2]};
}

/**
 * Keeps only the lesson's own line: no folders, no line of a helper, and no line of the launch.
 * @param {string} line
 */
function withShortLocations(line) {
  return line.replace(/\S+:\d+ \(from (\S+:\d+)\)/g, '$1')
      .replace(/, launched at \S+:\d+/, '')
      .replace(/\S+\/(?=[\w.]+:\d+)/g, '');
}

/**
 * As many whole sentences as fit, and at least one.
 * @param {string} advice
 */
function firstSentences(advice) {
  const sentences = advice.split(/(?<=\.) /);
  let count = sentences.length;
  while (count > 1 && sentences.slice(0, count).join(' ').length > LONGEST_ADVICE) --count;
  return sentences.slice(0, count).join(' ') + (count < sentences.length ? ' …' : '');
}

/** @param {string} words */
function emphasized(words) {
  return escape(words).replace(LOCATION, '<code>$&</code>').replace(/GPU \d+/g, '<b>$&</b>');
}

/**
 * An access has three columns: what it does, where, and who does it. Other facts span them all.
 * @param {string} fact
 */
function factRow(fact) {
  const cells = fact.split(/ {2,}/);
  return cells.length === 3 ? cells.map((cell) => tag('span', {}, emphasized(cell))).join('')
                            : tag('p', {}, emphasized(fact));
}

/** @param {string} diagnosis As the simulator prints it. */
export function drawDiagnosis(diagnosis) {
  const [headline, ...lines] = diagnosis.split('\n').map((line) => withShortLocations(line.trim()));
  const facts = lines.filter((line) => line.match(LOCATION));
  const advice = firstSentences(lines.filter((line) => !facts.includes(line)).join(' '));
  return tag('div', {class: 'diagnosis'},
             tag('p', {class: 'headline'}, escape(headline).replace(/\[[a-z-]+\]$/, '<code>$&</code>')),
             ...facts.map(factRow),
             advice && tag('p', {class: 'advice'}, escape(advice)));
}

/**
 * A line breaks only between words. A word that only one side of a replacement has is marked.
 * @type {Block}
 */
export function edit([[lesson]]) {
  const lines = mistakeOf(lesson).edit.split('\n').map((line) => line.split(' '));
  return tag('div', {class: 'edit'}, ...lines.map(([sign, ...words]) => {
    const otherSide = lines.filter((line) => line[0] !== sign).flat();
    const drawn = words.map((word) => {
      return tag(otherSide.length === 0 || otherSide.includes(word) ? 'span' : 'mark', {}, escape(word));
    });
    return tag('p', {class: sign === '+' ? 'added' : 'removed'}, [sign, ...drawn].join(' '));
  }));
}

/** @type {Block} */
export function diagnosis([[lesson]]) {
  return drawDiagnosis(mistakeOf(lesson).diagnosis);
}
