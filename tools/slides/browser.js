// A headless Chromium that is cut off from all but the page that it shows.
import fs from 'node:fs';
import path from 'node:path';
import {pathToFileURL} from 'node:url';
import puppeteer from 'puppeteer-core';

import {DeckError} from './project.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const PATIENCE_MS = 240_000;

/** $CHROMIUM, or else one of its usual names on PATH. */
export function findChromium() {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const candidates = folders.flatMap((folder) => NAMES.map((name) => path.join(folder, name)));
  return process.env.CHROMIUM || candidates.find((program) => fs.existsSync(program));
}

/** @param {string} executablePath */
export function startChromium(executablePath) {
  const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking',
                '--disable-component-update', '--disable-sync'];
  if (process.getuid?.() === 0) args.push('--no-sandbox');  // It refuses root otherwise.
  return puppeteer.launch(
      {executablePath, args, pipe: true, timeout: PATIENCE_MS, protocolTimeout: PATIENCE_MS});
}

/**
 * Opens a deck as for printing, which lays out all its slides at once.
 * @param {import('puppeteer-core').Browser} browser
 * @param {string} file
 * @returns The tab, and the other files that the page asked for, which are refused.
 */
export async function openDeck(browser, file) {
  const url = pathToFileURL(file).href;
  /** @type {string[]} */
  const refused = [];
  const tab = await browser.newPage();
  tab.setDefaultTimeout(PATIENCE_MS);
  await tab.setViewport({width: 1280, height: 720});
  await tab.emulateMediaType('print');
  await tab.setRequestInterception(true);
  tab.on('request', (request) => {
    if (request.url() === url || request.url().startsWith('data:')) return request.continue();
    refused.push(request.url());
    return request.abort();
  });
  await tab.goto(url);
  await tab.evaluate(() => Promise.all([...document.fonts].map((font) => font.load())));
  return {tab, refused};
}

/**
 * @param {import('puppeteer-core').Browser} browser
 * @param {string} page
 * @returns The PDF, which is written next to the page.
 */
export async function writePdf(browser, page) {
  const pdf = page.replace(/html$/, 'pdf');
  const {tab, refused} = await openDeck(browser, page);
  if (refused.length > 0) {
    throw new DeckError(`${page} needs ${refused[0]}; only an SVG on a line of its own is embedded`);
  }
  await tab.pdf({path: pdf, preferCSSPageSize: true, printBackground: true, outline: true});
  await tab.close();
  return pdf;
}
