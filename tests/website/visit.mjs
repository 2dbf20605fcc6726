// Serves a site from a subfolder of a local server, as GitHub Pages would, and opens Chromium on it.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';

import {findChromium, startChromium} from '../../tools/slides/browser.js';

/** @typedef {Awaited<ReturnType<Awaited<ReturnType<typeof startChromium>>['newPage']>>} Tab */

export const PHONE = {width: 360, height: 740, isMobile: true, hasTouch: true};
export const LAPTOP = {width: 1366, height: 650};  // What a browser leaves of 1366 x 768.

const SUBFOLDER = '/some/folder/';
const TYPES = new Map([['.html', 'text/html'], ['.css', 'text/css'], ['.js', 'text/javascript'], ['.svg', 'image/svg+xml']]);

/** @param {string} site */
function serve(site) {
  return http.createServer((request, response) => {
    const {pathname} = new URL(request.url ?? '', 'http://127.0.0.1');
    const wanted = path.join(site, pathname.slice(SUBFOLDER.length));
    const found = pathname.startsWith(SUBFOLDER) && fs.statSync(wanted, {throwIfNoEntry: false})?.isFile();
    const file = found ? wanted : path.join(site, '404.html');
    response.writeHead(found ? 200 : 404, {'content-type': TYPES.get(path.extname(file)) ?? 'text/plain'});
    response.end(fs.existsSync(file) ? fs.readFileSync(file) : '');
  }).listen(0, '127.0.0.1');
}

/**
 * @param {string} site
 * @param {(tab: Tab, top: string, faults: string[]) => Promise<void>} work `top` is the site's address.
 *     `faults` collects scripts' errors, missing files, and requests to other hosts, which are not sent.
 */
export async function visit(site, work) {
  const chromium = findChromium();
  if (!chromium) throw new Error('Chromium is missing; tools/website/setup.sh installs it');
  const server = serve(site);
  const browser = await startChromium(chromium);
  try {
    const origin = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
    /** @type {string[]} */
    const faults = [];
    const tab = await browser.newPage();
    tab.setDefaultTimeout(60_000);
    await tab.setRequestInterception(true);
    tab.on('request', (request) => {
      if (request.url().startsWith(`${origin}/`) || /^(data|blob):/.test(request.url())) return request.continue();
      faults.push(`a request to another host: ${request.url()}`);
      return request.abort();
    });
    tab.on('response', (response) => {
      // Chromium asks for an icon by itself if a page, such as a deck, names none.
      if (response.status() === 404 && response.url() !== `${origin}/favicon.ico`) faults.push(`404 for ${response.url()}`);
    });
    tab.on('pageerror', (error) => faults.push(String(error)));
    await work(tab, origin + SUBFOLDER, faults);
  } finally {
    await browser.close();
    server.close();
  }
}
