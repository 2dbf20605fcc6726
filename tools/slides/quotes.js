// The blocks that quote the project's files. Output comes from the lessons' pages,
// which `make pages` keeps fresh.
import {tag} from './markup.js';
import {checkOf, DeckError, pageFile, read, starterFile, summaryOf} from './project.js';

/** @typedef {import('./deck.js').Block} Block */

const CODE_WIDTH = 1104;
const LARGEST_CODE = 30;
const LETTER_ASPECT = 0.6;

/**
 * From the first line that has `first` to the next that has `last`, and on until all braces are
 * closed. The common indent is taken away.
 * @param {string} file
 * @param {string} first
 * @param {string} last
 */
function excerpt(file, first, last = first) {
  const lines = read(file).split('\n');
  const begin = lines.findIndex((line) => line.includes(first));
  let end = lines.findIndex((line, i) => i >= begin && line.includes(last));
  if (begin < 0 || end < 0) throw new DeckError(`${file} has no "${begin < 0 ? first : last}"`);
  const count = (/** @type {string} */ brace) => lines.slice(begin, end + 1).join().split(brace).length;
  while (end < lines.length && count('{') > count('}')) ++end;
  const chosen = lines.slice(begin, end + 1);
  const indents = chosen.filter((line) => /^[^#]/.test(line)).map((line) => line.search(/\S/));
  const indent = Math.min(...indents);
  return chosen.map((line) => line.startsWith('#') ? line : line.slice(indent));
}

/**
 * A line of more than 92 columns would make the letters too small. Its comment moves above it, or
 * its last arguments move to the next line of the call.
 * @param {string[]} lines
 */
function narrowed(lines) {
  return lines.join('\n')
      .replace(/^(?=.{93})( *)(\S.*?) +(\/\/.*)$/gm, '$1$3\n$1$2')
      .replace(/^(?=.{93})(.{1,91},) (.*,)\n( +)/gm, '$1\n$3$2 ')
      .split('\n');
}

/**
 * In letters as large as the longest line allows.
 * @param {string} language
 * @param {string[]} lines
 */
function listing(language, lines) {
  const columns = Math.max(...lines.map((line) => line.length));
  const size = Math.min(LARGEST_CODE, Math.floor(CODE_WIDTH / (LETTER_ASPECT * columns)));
  const style = `<style scoped>pre { font-size: ${size}px; }</style>`;
  return [style, '', '```' + language, ...lines, '```'].join('\n');
}

/** @type {Block} */
export function code([[source, first, last]]) {
  const file = /^\d\d$/.test(source) ? starterFile(source) : source;
  return listing('cpp', narrowed(excerpt(file, first, last)));
}

/** @type {Block} */
export function output([[lesson, first, last]]) {
  return listing('text', excerpt(pageFile(lesson), first, last));
}

/** @type {Block} */
export function exercise([[lesson]], simulator) {
  const {title, minutes, shortMinutes} = summaryOf(lesson);
  const check = checkOf(lesson);
  const tasks = simulator.exercisesOf(lesson).map(({length}, i) => {
    const name = check.exercises[i];
    const short = check.short_path.includes(i + 1);
    return `${i + 1}. ${short ? `**${name}**` : name} <small>${length}${short ? ', short path' : ''}</small>`;
  });
  const time = tag('b', {}, `${shortMinutes} / ${minutes} minutes`);
  const steps = [
    ['Read', pageFile(lesson)],
    ['Check', `make ${lesson}`],
    ['Get a hint', 'make hint'],
  ].map(([step, how]) => tag('div', {}, step, tag('code', {}, how)));
  return [
    '<!-- _class: exercise -->',
    `## Your turn · ${lesson} ${title}`,
    tasks.join('\n'),
    tag('div', {class: 'steps'}, ...steps, tag('div', {}, 'Short path / all', time)),
  ].join('\n\n');
}
