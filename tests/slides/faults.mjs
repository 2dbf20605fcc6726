// Finds what is wrong with a deck as Chromium lays it out.
import {openDeck} from '../../tools/slides/browser.js';

/**
 * Runs within the page, so it can use nothing from outside itself.
 * @returns {string[]}
 */
function inspectSlides() {
  const SMALLEST_LETTERS = 20;
  const SMALLEST_IN_A_DIAGNOSIS = 28;
  const SLACK = 2;

  /**
   * @param {DOMRect} inner
   * @param {DOMRect} outer
   */
  function sticksOut(inner, outer) {
    return inner.width > 0 && Math.max(outer.left - inner.left, inner.right - outer.right,
                                       outer.top - inner.top, inner.bottom - outer.bottom) > SLACK;
  }

  /** @param {Element} slide */
  function withinMargins(slide) {
    const {x, y, width, height} = slide.getBoundingClientRect();
    const [top, side, bottom] = getComputedStyle(slide).padding.split(' ').map(parseFloat);
    return new DOMRect(x + side, y + top, width - 2 * side, height - top - bottom);
  }

  /**
   * A font's box is much taller than its letters.
   * @param {Element} text
   */
  function inkOf(text) {
    const {x, y, width, height} = text.getBoundingClientRect();
    return new DOMRect(x, y + height / 4, width, height / 2);
  }

  /**
   * @param {Element} element
   * @param {DOMRect} room
   */
  function overflows(element, room) {
    if (element instanceof SVGElement && element.ownerSVGElement?.closest('section')) {
      const box = element.matches('text') ? inkOf(element) : element.getBoundingClientRect();
      return sticksOut(box, element.ownerSVGElement.getBoundingClientRect());
    }
    return sticksOut(element.getBoundingClientRect(), room) ||
           element.scrollWidth > element.clientWidth + SLACK;
  }

  /**
   * @param {Element} text
   * @param {Element[]} all
   */
  function collides(text, all) {
    const a = inkOf(text);
    return all.filter((other) => other !== text).map(inkOf).some((b) => {
      return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    });
  }

  /** @param {Element} element */
  function isTooSmall(element) {
    const smallest = element.closest('.diagnosis, .edit') ? SMALLEST_IN_A_DIAGNOSIS : SMALLEST_LETTERS;
    return parseFloat(getComputedStyle(element).fontSize) < smallest;
  }

  return [...document.querySelectorAll('section')].flatMap((slide, index) => {
    const room = withinMargins(slide);
    const elements = [...slide.querySelectorAll(':not(footer, script)')];
    const labels = elements.filter((element) => element.matches('text'));
    /** @type {Record<string, (element: Element) => boolean>} */
    const tests = {
      'overflows': (element) => overflows(element, room),
      'broken image': (element) => element instanceof HTMLImageElement && !element.naturalWidth,
      'labels collide': (element) => labels.includes(element) && collides(element, labels),
      'too small': isTooSmall,
    };
    const faults = Object.entries(tests).flatMap(([fault, has]) => {
      const culprit = elements.find(has);
      return culprit ? [`${fault}: <${culprit.localName}> ${culprit.textContent?.slice(0, 40)}`] : [];
    });
    if (!document.querySelector(`.bespoke-marp-note[data-index="${index}"]`)) faults.push('no notes');
    return faults.map((fault) => `slide ${index + 1}: ${fault}`);
  });
}

/**
 * @param {Parameters<typeof openDeck>[0]} browser
 * @param {string} page
 */
export async function faultsOf(browser, page) {
  const {tab, refused} = await openDeck(browser, page);
  const faults = await tab.evaluate(inspectSlides);
  const slides = (await tab.$$('section')).length;
  await tab.close();
  return {slides, faults: [...faults, ...refused.map((url) => `not within the page: ${url}`)]};
}
