// usage: node pages.mjs SITE [PATTERN]
// Opens every page, or those whose paths match, at a phone's width and with all folds open. Names each dead
// link, missing file, request to another host and script's error, and each page that scrolls sideways.
import fs from 'node:fs';
import path from 'node:path';

import {PHONE, visit} from './visit.mjs';

/**
 * @param {string} folder
 * @returns {string[]}
 */
function filesIn(folder) {
  return fs.readdirSync(folder, {withFileTypes: true}).flatMap((entry) => {
    return entry.isDirectory() ? filesIn(path.join(folder, entry.name)).map((name) => `${entry.name}/${name}`) : entry.name;
  });
}

/** Runs in the page. */
function inspect() {
  for (const fold of document.querySelectorAll('details')) fold.open = true;
  return {
    width: document.documentElement.scrollWidth,
    ids: [...document.querySelectorAll('[id]')].map((element) => element.id),
    links: [...document.links].map((link) => link.href),
  };
}

const [site, pattern = ''] = process.argv.slice(2);
await visit(site, async (tab, top, faults) => {
  const files = filesIn(site);
  /** @type {Map<string, string>} From the target of a link to a page that has it. */
  const links = new Map();
  const targets = new Set(files.map((file) => top + file));
  /** @type {(page: string, fault: string) => void} */
  const complain = (page, fault) => {
    console.log(`${page}: ${fault}`);
    process.exitCode = 1;
  };

  await tab.setViewport(PHONE);
  // reader.mjs tests the search, which would index the whole site again for each page.
  await tab.evaluateOnNewDocument('Worker.prototype.postMessage = () => {}');
  const pages = files.filter((file) => file.endsWith('.html') && file !== '404.html' && file.match(pattern));
  for (const page of pages) {
    await tab.goto(top + page);
    const found = await tab.evaluate(inspect);
    if (found.width > PHONE.width) complain(page, `it scrolls sideways, since it is ${found.width} px wide`);
    for (const fault of faults.splice(0)) complain(page, fault);
    for (const id of found.ids) targets.add(`${top}${page}#${id}`);
    for (const link of found.links) links.set(decodeURI(link), page);
  }
  for (const [link, page] of links) {
    const isOurs = link.startsWith(new URL(top).origin);
    const [file, anchor] = link.split('#');
    const target = anchor && pages.includes(file.slice(top.length)) ? link : file;
    if (isOurs && !targets.has(target)) complain(page, `the link ${link} has no target`);
  }
  console.log(`${pages.length} pages, ${links.size} links`);
  if (pages.length === 0) process.exitCode = 1;
});
