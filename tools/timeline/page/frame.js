// @ts-check
// Fills in what surrounds the chart: heading, findings, bookmarks and legend.
'use strict';

/**
 * @param {Job} job
 * @param {Span} whole
 */
function showHeading({runs, gaps}, whole) {
  const programs = [...new Set(runs.map((run) => run.program))].join(', ');
  document.title = `${programs}: timeline`;
  byId('program').textContent = programs;

  const [{gpus, machine}] = runs;
  const worked = runs.some((run) => run.lanes.length > 0);
  const facts = [
    `${countText(gpus, 'simulated GPU')} (${machine})`,
    worked ? `${timeText(whole.end)} of modelled time` : 'no work was issued',
  ];
  const processes = runs.length + gaps.length;
  const some = gaps.length > 0 ? `${runs.length} of ` : '';
  if (processes > 1) facts.unshift(`${some}${processes} processes`);
  byId('summary').textContent = facts.join(' · ');
  byId('findings').append(...gaps.map((gap) => element('p', 'gap', gap)));
}

/**
 * What several processes found is listed once. What not all of them found says who did.
 * @param {Run[]} runs
 * @param {'mistakes' | 'advice'} list
 * @returns {Finding[]}
 */
function findingsOf(runs, list) {
  const all = runs.flatMap((run) => run[list]);
  const distinct = new Map(all.map((finding) => [finding.diagnosis, finding]));
  return [...distinct.values()].map((finding) => {
    const {kind, message, diagnosis} = finding;
    const finders = runs.filter((run) => run[list].some((other) => other.diagnosis === diagnosis));
    if (finders.length === runs.length) return finding;
    const who = `${processesText(finders.map((run) => run.job?.process))}: `;
    return {kind, message: who + message, diagnosis: who + diagnosis};
  });
}

/**
 * One box for each kind.
 * @param {Finding[]} findings
 * @param {'mistake' | 'advice'} sort
 */
function showFindings(findings, sort) {
  for (const kind of new Set(findings.map((finding) => finding.kind))) {
    const [first, ...others] = findings.filter((finding) => finding.kind === kind);
    const more = others.length > 0 ? `, and ${others.length} more of this kind` : '';
    const summary =
        element('summary', '', element('b', '', `${sort}: `), `${first.message} [${kind}]${more}`);
    // The first line of a diagnosis is the message, which the summary has already.
    const text = [first, ...others].map((finding) => finding.diagnosis).join('');
    const rest = element('pre', '', text.slice(text.indexOf('\n') + 1));
    const details = element('details', sort, summary, rest);
    details.open = sort === 'mistake';
    byId('findings').append(details);
  }
}

/**
 * The picture suggests that a race needs slices that overlap. Where they do not, this says why.
 * @param {Finding[]} mistakes
 * @param {Lane[]} lanes
 */
function explainRace(mistakes, lanes) {
  const race = mistakes.find(({kind}) => kind.endsWith('-race'));
  // These two kinds are races between the threads of one kernel.
  if (!race || race.kind === 'shared-race' || race.kind === 'global-race') return;
  const parties = slicesOf(lanes).filter(isParty);
  if (parties.some((a) => parties.some((b) => a !== b && overlap(a, b)))) return;
  const seen = parties.length > 1 ? 'The two sides do not overlap in this run'
                                  : 'No overlap is drawn, because one side has no slice';
  byId('race').hidden = false;
  byId('race').textContent = `${seen}. It is still a race: nothing in the program orders the two ` +
      'accesses, so on real hardware they can happen at the same time, or in either order.';
}

/**
 * Adds a button for each.
 * @param {Bookmark[]} bookmarks
 * @param {View} view
 */
function showBookmarks(bookmarks, view) {
  const bar = byId('bookmarks');
  for (const {name, span, length} of bookmarks) {
    const button = element('button', '', element('span', '', name));
    if (length !== undefined) button.append(element('small', '', timeText(length)));
    button.addEventListener('click', () => view.show(span));
    view.addEventListener('change', () => {
      button.setAttribute('aria-pressed', String(view.fitted === span));
      if (view.fitted === span) bar.scrollLeft = button.offsetLeft - bar.clientWidth / 3;
    });
    bar.append(button);
  }
}

/** @param {Layout} layout */
function showFoldButton({unfolded, foldedCount}) {
  const button = byId('fold');
  button.hidden = !unfolded && foldedCount === 0;
  button.textContent = unfolded ? 'Fold idle lanes' : `Unfold ${countText(foldedCount, 'lane')}`;
}

/** @param {Exchange[]} exchanges */
function lineEntries(exchanges) {
  const joined = exchanges.filter(({parts}) => parts.length > 1);
  const entries = [
    ['send', '↘', 'from a send to its receive'],
    ['collective', '•–•', 'parts of one collective'],
  ].filter(([kind]) => joined.some((exchange) => partOf(exchange, kind)));
  if (entries.length === 0) return [];
  return [
    ...entries.map(([, symbol, text]) => element('li', '', element('b', 'symbol', symbol), text)),
    element('li', 'if-crowded', '(zoom in or select a slice to see these lines)'),
  ];
}

/**
 * Lists the colors and lines that the run uses.
 * @param {Lane[]} work
 * @param {Lane[]} pages
 * @param {Exchange[]} exchanges
 */
function showLegend(work, pages, exchanges) {
  const used = new Set(slicesOf(work).map((slice) => slice.paint));
  const kinds = [...SLICE_PAINTS.values()].filter((paint) => used.has(paint));
  const holders = [...new Map(slicesOf(pages).map(({paint}) => [paint.meaning, paint])).values()];
  holders.sort((a, b) => a.meaning.localeCompare(b.meaning, 'en', {numeric: true}));

  const entry = (/** @type {Paint} */ paint) => element('li', '', swatch(paint), paint.meaning);
  byId('legend').append(...kinds.map(entry), ...lineEntries(exchanges));
  if (holders.length === 0) return;
  byId('legend').append(element('li', '', element('b', '', 'Pages')), ...holders.map(entry));
}
