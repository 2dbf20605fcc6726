// usage: node reader.mjs SITE
// Uses the full form of the site as a reader would.
import assert from 'node:assert/strict';

import {LAPTOP, PHONE, visit} from './visit.mjs';

const LESSON = 'lessons/04_reduce/index.html';

await visit(process.argv[2], async (tab, top, faults) => {
  /** @param {string} selector */
  const textOf = (selector) => tab.$eval(selector, (element) => element.textContent ?? '');
  /**
   * After a jump, the theme takes a moment to move its header and its sidebars out of the way.
   * @param {string} selector
   */
  const click = async (selector) => {
    await tab.waitForFunction((wanted) => {
      const element = document.querySelector(wanted);
      element?.scrollIntoView({block: 'center'});
      const box = element?.getBoundingClientRect();
      return box && element?.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
    }, {}, selector);
    await tab.click(selector);
  };
  /** @param {string} selector */
  const follow = async (selector) => {
    await Promise.all([tab.waitForNavigation(), click(selector)]);
    return tab.url().slice(top.length);
  };
  /** @param {string} words */
  const search = async (words) => {
    await tab.goto(`${top}index.html?q=${words}`);
    await tab.waitForSelector('.md-search-result__link');
    return tab.$$eval('a.md-search-result__link', (links) => links.map((link) => link.href));
  };

  console.log('The front page shows the commands and the diagnosis on one screen');
  await tab.setViewport(LAPTOP);
  await tab.goto(`${top}index.html`);
  assert.match(await textOf('.hero'), /multi-GPU[^]*make run[^]*make test[^]*error: .*\[stream-race\]/);
  assert.ok(await tab.$eval('.hero', (hero) => hero.getBoundingClientRect().bottom <= innerHeight));
  assert.equal(await follow('.hero .md-button--primary'), 'lessons/00_devices/index.html');

  console.log('Previous and next follow the lessons');
  assert.equal(await follow('.md-footer__link--next'), 'lessons/01_vadd_streams/index.html');
  assert.equal(await follow('.md-footer__link--prev'), 'lessons/00_devices/index.html');

  console.log('A lesson has diagrams, and hints that open one at a time');
  await tab.goto(top + LESSON);
  assert.ok(await tab.$('.diagram svg text'));
  assert.ok(await tab.$$eval('pre > code', (blocks) => blocks.every((code) => code.scrollWidth <= code.clientWidth)));
  assert.equal(await tab.$('details[open]'), null);
  const visibleHints = () => tab.$$eval('.hint .hint > p:first-of-type', (all) => all.filter((p) => p.checkVisibility()).length);
  await click('.hint > summary');
  assert.equal(await visibleHints(), 0);
  await click('.hint .hint > summary');
  assert.equal(await visibleHints(), 1);

  console.log('The button of a console block copies only the command');
  await tab.evaluate(() => document.addEventListener('copy', () => document.body.dataset.copied = String(getSelection())));
  await click('#expected-output ~ .highlight button');
  assert.equal((await tab.evaluate(() => document.body.dataset.copied))?.trim(), 'build/sim/bin/04_reduce');

  console.log('The timeline is live, and follows the dark theme');
  await tab.$eval('.timeline', (frame) => frame.scrollIntoView());
  const timeline = await tab.waitForFrame((candidate) => candidate.url().includes('timeline.html'));
  await timeline.waitForSelector('canvas');
  await tab.click('label[title="Switch to the dark theme"]');
  await timeline.waitForFunction(() => matchMedia('(prefers-color-scheme: dark)').matches);

  console.log('A lesson links to its deck and its starter');
  assert.match(await follow('.lesson-links a[href*="slides"]'), /^slides\/3-.*\.html/);
  await tab.goto(top + LESSON);
  await follow('.lesson-links a[href*="main.cu"]');
  assert.match(await textOf('article'), /todo\(1\)/);
  assert.equal(await tab.$$eval('.numbered .line', (lines) => lines.length), (await textOf('pre')).trimEnd().split('\n').length);
  assert.equal(await follow('article p a'), LESSON);

  console.log('The search finds the names of CUDA and the kinds of mistake');
  assert.ok((await search('cudaStreamWaitEvent')).some((link) => link.includes('lessons/03_overlap/')));
  for (const words of ['p2p', 'halo exchange', 'allreduce', 'NVLink', 'unified memory', 'cudaStreamWaitEvent']) {
    const links = await search(words);
    assert.match(links[0], /lessons\/\d\d_|glossary|multi-gpu-api/, words);
  }
  assert.match((await search('stream-race'))[1], /docs\/mistakes\.html.*#stream-race$/);  // Below the page's title.

  console.log('The API sheet fits on the two sides of one sheet of paper');
  await tab.goto(`${top}docs/multi-gpu-api.html`);
  for (const format of /** @type {const} */ (['a4', 'letter'])) {
    const sides = Buffer.from(await tab.pdf({format})).toString('latin1').match(/\/Type \/Page\b/g)?.length;
    assert.ok(sides === 1 || sides === 2, `it has ${sides} sides of ${format}`);
  }

  console.log('On a phone, the menu leads to the next lesson');
  await tab.setViewport(PHONE);
  await tab.goto(top + LESSON);
  await tab.tap('.md-header label[for="__drawer"]');
  await Promise.all([tab.waitForNavigation(), tab.locator('.md-nav--primary a[href*="05_counters"]').click()]);
  assert.match(await textOf('h1'), /^05/);
  assert.deepEqual(faults, []);

  console.log('The page for a wrong address leads back to the front page');
  await tab.goto(`${top}no/such/page.html`);
  await tab.waitForSelector('#home', {visible: true});
  assert.equal(await follow('#home'), 'index.html');
});
