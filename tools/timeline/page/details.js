// @ts-check
// Says all that is known of a slice: in a tooltip under the mouse, and in a panel once selected.
'use strict';

const TOOLTIP_OFFSET = 14;

/** A place and a peer have lines of their own. */
const SPECIAL_KEYS = ['file', 'line', 'called_from', 'peer'];

/** For the keys of `args` that would not be clear with only their underscores removed. */
const TERMS = new Map([
  ['gpu', 'GPU'],
  ['faults', 'page faults'],
  ['migrations', 'page migrations'],
  ['nodes', 'graph nodes'],
  ['in_graph', 'part of a graph'],
  ['cooperative', 'cooperative launch'],
  ['pageable', 'pageable host memory'],
  ['through_host', 'staged through the host'],
]);

/**
 * @param {string} key
 * @param {unknown} value
 */
function valueText(key, value) {
  if (typeof value !== 'number') return value === true ? 'yes' : String(value);
  return key.endsWith('bytes') ? sizeText(value) : value.toLocaleString('en');
}

/**
 * Who else takes part in a message or a collective.
 * @param {Slice} slice
 * @returns {string[][]}
 */
function exchangeFacts({start, label: {kind, args}, exchange, process}) {
  if (kind !== 'collective') {
    if (process === undefined || !('peer' in args)) return [];
    return [[kind === 'send' ? 'to' : 'from', processesText([args.peer])]];
  }
  const parts = exchange?.parts ?? [];
  const processes = [...new Set(parts.flatMap((part) => part.process ?? []))];
  const among = processes.length > 0 ? `, in ${processesText(processes)}` : '';
  const facts = [['participants', parts.length + among]];
  const last = parts.find((part) => parts.every((other) => other.start <= part.start));
  if (last && last.start > start + TIME_SLACK) {
    facts.push(['last to start', `${ownerText(last)}${timeText(last.start - start)} later`]);
  }
  return facts;
}

/** @param {{process?: number}} owner */
function ownerText({process}) {
  return process === undefined ? '' : `${processesText([process])}, `;
}

/** @param {Slice} slice */
function factsOf(slice) {
  const {label, call, row: {lane}} = slice;
  const {start, end} = slice.exact ?? slice;
  const facts = [
    ['lane', `${ownerText(lane)}${lane.group}, ${lane.name}`],
    ['modelled time', `${timeText(end - start)}, starting at ${timeText(start)}`],
  ];
  if (end - start < SIMULTANEOUS && slice.exact) {
    facts.push(['drawn', 'longer than it lasted, so that each move can be seen']);
  }
  if (call) facts.push(['delay after its call', timeText(Math.max(start - call.start, 0))]);
  if (slice.exchange) facts.push(...exchangeFacts(slice));
  for (const [key, value] of Object.entries(label.args)) {
    if (SPECIAL_KEYS.includes(key)) continue;
    facts.push([TERMS.get(key) ?? key.replaceAll('_', ' '), valueText(key, value)]);
  }
  const {bytes} = label.args;
  // A message's time includes the wait for the other side.
  if (typeof bytes === 'number' && end > start && !isMessage(label)) {
    facts.push(['bandwidth', scaled(bytes / (end - start), 1000, ['MB/s', 'GB/s', 'TB/s'])]);
  }
  return facts.flatMap(([term, value]) => [element('dt', '', term), element('dd', '', value)]);
}

/**
 * @param {string} preface
 * @param {SourceLine | undefined} line
 * @param {Run['source']} source
 */
function quotation(preface, line, source) {
  if (!line?.file) return [];
  const place = element('p', 'place', preface + lineText(line));
  const text = source[lineText(line)];
  return text ? [place, element('code', '', text.trim())] : [place];
}

/**
 * The line of a send's receive, or of a receive's send.
 * @param {Slice} slice
 * @param {Run['source']} source
 */
function otherSide({label, exchange}, source) {
  const sends = label.kind === 'send';
  const other = partOf(exchange, sends ? 'receive' : 'send');
  if (!other) return [];
  const {name, args} = other.label;
  const preface = `${sends ? 'received' : 'sent'} by ${name} in ${ownerText(other)}`;
  return quotation(preface, args.called_from ?? args, source);
}

/**
 * @param {Slice} slice
 * @param {Run['source']} source
 */
function descriptionOf(slice, source) {
  const {name, args} = slice.label;
  // The reader's own line comes before one in a header.
  const inHeader = args.called_from ? quotation('which calls ', args, source) : [];
  return [
    element('h3', '', swatch(slice.paint), name), element('dl', '', ...factsOf(slice)),
    ...quotation('', args.called_from ?? args, source), ...inHeader, ...otherSide(slice, source),
  ];
}

/**
 * The panel is a live region, so a screen reader reads it out.
 * @param {Slice | undefined} slice None closes the panel.
 * @param {Run['source']} source
 */
function showDetails(slice, source) {
  document.body.classList.toggle('has-selection', Boolean(slice));
  byId('facts').replaceChildren(...(slice ? descriptionOf(slice, source) : []));
}

/**
 * @param {Slice | undefined} slice None hides the tooltip.
 * @param {MouseEvent} pointer
 * @param {Run['source']} source
 */
function showTooltip(slice, {clientX, clientY}, source) {
  const tooltip = byId('tooltip');
  tooltip.hidden = !slice;
  if (!slice) return;
  tooltip.replaceChildren(...descriptionOf(slice, source));

  const {offsetWidth: width, offsetHeight: height} = tooltip;
  const below = clientY + TOOLTIP_OFFSET;
  const top = below + height < innerHeight ? below : clientY - TOOLTIP_OFFSET - height;
  const left = Math.min(clientX + TOOLTIP_OFFSET, innerWidth - width - TOOLTIP_OFFSET);
  tooltip.style.left = `${Math.max(left, 0)}px`;
  tooltip.style.top = `${Math.max(top, 0)}px`;
}
