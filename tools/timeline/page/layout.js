// @ts-check
// Decides which lanes are shown and which are folded, and gives each row its place.
'use strict';

const LANE_PADDING = 2;
const NOTED_LANE_HEIGHT = 38;
const PROCESS_HEADING_HEIGHT = 20;
const MIN_THREAD_LANES = 4;

/**
 * One name beside the chart. Several lanes are folded host threads, which are drawn in one row.
 * @typedef {Lane[]} Band
 */

class Layout {
  /** Whether the reader has asked for all lanes. */
  unfolded = false;

  /** How many lanes have no band of their own. */
  foldedCount = 0;

  /** @type {Row[]} Of the lanes that are shown, from the top down. */
  rows = [];

  /** @type {{top: number, height: number}[]} Where each process and each group begins. */
  rules = [];

  /** @type {Set<Lane>} */
  #shown = new Set();

  /** @type {Band[]} */
  #bands = [];

  /**
   * @param {Lane[]} lanes
   * @param {number} gpus
   */
  constructor(lanes, gpus) {
    this.lanes = lanes;
    this.threadLanes = Math.max(gpus, MIN_THREAD_LANES);
    this.blamed = new Set(slicesOf(lanes).filter(isBlamed).map(({row}) => row.lane));
  }

  /** Lanes appear as their work comes into view, but go only here, so that zooming is steady. */
  hideIdleLanes() {
    this.#shown.clear();
  }

  /**
   * @param {Span} view
   * @param {Slice} [selected] Its lane stays, even if it is idle.
   */
  update(view, selected) {
    if (selected) this.#shown.add(selected.row.lane);
    const bands = groupsOf(this.lanes).flatMap((group) => this.#bandsOf(group, view));
    this.foldedCount = this.lanes.length - bands.filter((band) => band.length === 1).length;
    const same = bands.length === this.#bands.length && bands.every((band, index) => {
      const old = this.#bands[index];
      return band.length === old.length && band.every((lane, i) => lane === old[i]);
    });
    if (!same) this.#place((this.#bands = bands));
  }

  /**
   * The host and each GPU always keep a lane, because it is worth seeing that they are idle. All
   * lanes of messages stay, because an arrow may cross the view on its way to one.
   * @param {Lane[]} group
   * @param {Span} view
   * @returns {Band[]}
   */
  #bandsOf(group, view) {
    const name = group[0].group;
    if (this.unfolded || name === 'Messages') return group.map((lane) => [lane]);
    for (const lane of group) {
      if (isBusy(lane, view)) this.#shown.add(lane);
    }
    const shown = group.filter((lane) => this.#shown.has(lane));
    if (shown.length === 0 && /^(Host|GPU)/.test(name)) return [[group[0]]];
    const folded = name === 'Host' ? this.#idlestThreads(shown, view) : [];
    const bands = shown.filter((lane) => !folded.includes(lane)).map((lane) => [lane]);
    return folded.length > 0 ? [...bands, folded] : bands;
  }

  /**
   * OpenMP may start new threads for each parallel region, so a run can have dozens.
   * @param {Lane[]} threads
   * @param {Span} view
   */
  #idlestThreads(threads, view) {
    if (threads.length <= this.threadLanes + 1) return [];
    const busiest = threads.map((lane) => ({lane, time: busyTime(lane, view)}))
                        .sort((a, b) => b.time - a.time)
                        .slice(0, this.threadLanes)
                        .map(({lane}) => lane);
    return threads.filter((lane) => !busiest.includes(lane) && !this.blamed.has(lane));
  }

  /** @param {Band[]} bands */
  #place(bands) {
    const names = byId('names');
    names.replaceChildren();
    this.rows = bands.flat().flatMap((lane) => lane.rows);
    this.rules = [];
    let top = 0;
    let group = names;
    bands.forEach((band, index) => {
      const [lane] = band;
      const above = bands[index - 1]?.[0];
      if (lane.process !== above?.process) {
        const heading = element('h2', 'process', processesText([lane.process]));
        heading.style.height = `${PROCESS_HEADING_HEIGHT}px`;
        names.append(heading);
        this.rules.push({top, height: PROCESS_HEADING_HEIGHT});
        top += PROCESS_HEADING_HEIGHT;
      }
      if (!above || !inOneGroup(lane, above)) {
        group = element('div', '');
        names.append(element('section', 'group', element('h2', '', lane.group), group));
        this.rules.push({top: top++, height: 1});
      }
      const height = placeRows(band, top);
      top += height;

      const text = band.length > 1 ? `${band.length} more threads` : lane.name;
      const name = element('div', 'lane', text, element('small', '', lane.note));
      name.style.height = `${height}px`;
      group.append(name);
    });
  }
}

/**
 * @param {Band} band
 * @param {number} top
 * @returns {number} The band's height.
 */
function placeRows(band, top) {
  let depth = LANE_PADDING;
  for (const row of band.flatMap((lane) => lane.rows)) {
    if (band.length > 1) depth = LANE_PADDING;
    row.top = top + depth;
    depth += row.height + row.gap;
  }
  return Math.max(depth + LANE_PADDING, band[0].note ? NOTED_LANE_HEIGHT : 0);
}

/**
 * @param {Lane} a
 * @param {Lane} b
 */
function inOneGroup(a, b) {
  return a.process === b.process && a.group === b.group;
}

/** @param {Lane[]} lanes */
function groupsOf(lanes) {
  /** @type {Lane[][]} */
  const groups = [];
  lanes.forEach((lane, index) => {
    if (index === 0 || !inOneGroup(lane, lanes[index - 1])) groups.push([]);
    groups[groups.length - 1].push(lane);
  });
  return groups;
}
