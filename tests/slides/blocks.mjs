// usage: node blocks.mjs BIN_FOLDER
// A deck's blocks show what the files and runs say, and refuse what has gone stale.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import path from 'node:path';
import test from 'node:test';

import {expand} from '../../tools/slides/deck.js';
import {measuredTime} from '../../tools/slides/measured.js';
import {drawDiagnosis} from '../../tools/slides/mistakes.js';
import {Simulator} from '../../tools/slides/simulator.js';
import {lanesOf, spanOf} from '../../tools/slides/trace.js';

const bin = process.argv[2];
const simulator = new Simulator(bin);

/** @param {string} source */
function expanded(source) {
  return expand(source, 'slides/deck.md', simulator);
}

/** @type {[string, string, RegExp][]} */
const REFUSALS = [
  ['an unknown block', '\n{{chart 04}}', /slides\/deck.md:2: there is no block "chart"/],
  ['a block that is not closed', '{{exercise 04}', /deck.md:1: this block has no }}/],
  ['a missing diagram', '![x](diagrams/none.svg)', /there is no file slides\/diagrams\/none.svg/],
  ['a missing lesson', '{{exercise 99}}', /there is no lesson 99/],
  ['code that has gone', '{{code 04 | no_such_name}}', /04_reduce.cu has no "no_such_name"/],
  ['a run that fails', '{{modelled seconds\nx | 04 --size 0}}', /"04 --size 0" failed: .*--size/],
  ['a figure that has gone', '{{modelled joules\nx | 04 --size 9}}', /no figure "joules"/],
  ['a range that has gone', '{{timeline gpus\nx | 04 --size 9 | add}}', /no range "add"/],
  ['a row that is cut short', '{{timeline gpus\nx | 04 --size 9}}', /a row needs 3 cells/],
  ['too many lanes', '{{timeline gpus\nx | MANYGPU_SIM=gpus=16 04 --size 99 | sum}}', /16 lanes/],
  ['a claim that no longer holds', '{{modelled seconds | 1>2\na | 04 --size 9\nb | 04 --size 99K}}',
   /the slide claims 1>2/],
  ['an answer before its exercise', '<!-- if (threadIdx.x==0) atomicAdd_system(total,sum) -->\n{{exercise 07}}',
   /gives away exercise 1/],
  ['an answer with -> before its exercise', '{{edit 06}}\n{{exercise 06}}', /gives away exercise 4/],
  ['a quoted answer before its exercise', '{{edit 07}}\n{{exercise 07}}', /gives away exercise 1/],
];

for (const [what, source, message] of REFUSALS) {
  test(`${what} is refused`, () => assert.throws(() => expanded(source), message));
}

test('spaces may follow a block or a diagram', () => {
  const source = '{{exercise 04}}\n![x](diagrams/machine.svg)\n';
  assert.equal(expanded(source.replaceAll('\n', ' \t\n')), expanded(source));
});

test('an answer may follow its exercise', () => {
  assert.match(expanded('{{exercise 07}}\n{{edit 07}}'), /make 07[^]*atomicAdd_system\(total/);
});

test("a diagnosis keeps the lesson's own lines, and whole sentences of its advice", () => {
  const sentence = `${'word '.repeat(23)}end.`;
  const drawn = drawDiagnosis([
    'error: a < b [stream-race]',
    '  write  support/a.h:1 (from lessons/x/main.cu:2)  kernel k, GPU 1, launched at lessons/x/main.cu:3',
    '  memory allocated at common/memory.h:4 (from lessons/x/main.cu:5) (8 bytes on GPU 0)',
    `  ${sentence} ${sentence}`,
    `  ${sentence}`,
  ].join('\n'));
  assert.deepEqual(drawn.replace(/<\/?(code|b)>/g, '').split(/<.*?>/).filter(Boolean), [
    'error: a &#60; b [stream-race]',
    'write', 'main.cu:2', 'kernel k, GPU 1',
    'memory allocated at main.cu:5 (8 bytes on GPU 0)',
    `${sentence} ${sentence} …`,
  ]);
});

test('a line that is too long is broken, and loses nothing', () => {
  assert.match(expanded('{{code 11 | struct alignas(128) Board}}'), /^  \/\/ .*\n  double term\[2\];$/m);
  assert.match(expanded('{{code solutions/14_cluster_cg/main.cu | CHECK(ncclRecv( | channel.stream}}'),
               /n\.rank,\n +channel\.nccl, channel\.stream/);
});

test('a timeline is as long as the time that the program prints', () => {
  const output = execFileSync(path.join(bin, '04_reduce_solution'), ['--size', '9K', '--json'],
                              {encoding: 'utf8', env: {...process.env, MANYGPU_SIM: ''}});
  const {trace} = simulator.run('04 --size 9K');
  const span = spanOf(trace, 'sum');
  assert.ok(Math.abs((span.end - span.begin) / 1e6 / JSON.parse(output).seconds - 1) < 0.05);
  assert.deepEqual(lanesOf(trace, 'gpus', span).map(({name, bars}) => [name, bars.length]),
                   [['GPU 0', 1], ['GPU 1', 1], ['GPU 2', 1], ['GPU 3', 1]]);
});

test('a title stays text, and a modelled figure says that it is', () => {
  assert.match(expanded('{{modelled seconds\n<b> | 04 --size 9}}'), />&#60;b&#62;<.*modelled by/);
});

test('a measured time has its unit, and the GPU named above it', () => {
  const page = 'NVIDIA H100, or NVIDIA\nH200: | 2 ms | **1,250 µs** <!-- slides: a --> | NVIDIA T4';
  assert.deepEqual(measuredTime(page, 'a'),
                   {value: 1250 * 1e-6, text: '1,250 µs', gpu: 'NVIDIA H200'});
  assert.throws(() => measuredTime(page, 'b'), /0 times/);
  assert.throws(() => measuredTime(page + page, 'a'), /2 times/);
  assert.throws(() => measuredTime('NVIDIA T4: 3 GB/s <!-- slides: a -->', 'a'), /no time/);
  assert.throws(() => measuredTime('3 ms <!-- slides: a -->', 'a'), /names no NVIDIA GPU/);
});
