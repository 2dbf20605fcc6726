// @ts-check
// Says all that is known of the slice under the pointer.
'use strict';

const TOOLTIP_OFFSET = 14;

/** A place and a peer have lines of their own. */
const SPECIAL_KEYS = ['file', 'line', 'called_from', 'peer'];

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
  const facts = [['parts', parts.length + among]];
  const last = parts.find((part) => parts.every((other) => other.start <= part.start));
  if (last && last.start > start + TIME_SLACK) {
    facts.push(['last to start', `${ownerText(last)}${timeText(last.start - start)} later`]);
  }
  return facts;
}

/** @param {Slice} slice */
function ownerText({process}) {
  return process === undefined ? '' : `${processesText([process])}, `;
}

/** @param {Slice} slice */
function factsOf(slice) {
  const {start, end, label, call} = slice;
  const facts = [['modelled time', `${timeText(end - start)}, from ${timeText(start)}`]];
  if (call) facts.push(['since its call', timeText(Math.max(start - call.start, 0))]);
  if (slice.exchange) facts.push(...exchangeFacts(slice));
  for (const [key, value] of Object.entries(label.args)) {
    if (!SPECIAL_KEYS.includes(key)) facts.push([key.replaceAll('_', ' '), valueText(key, value)]);
  }
  const {bytes} = label.args;
  // A message's time includes the wait for the other side.
  if (typeof bytes === 'number' && end > start && !isMessage(label)) {
    facts.push(['rate', scaled(bytes / (end - start), 1000, ['MB/s', 'GB/s', 'TB/s'])]);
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
 * @param {Slice | undefined} slice None hides the tooltip.
 * @param {MouseEvent} pointer
 * @param {Run['source']} source
 */
function showTooltip(slice, {clientX, clientY}, source) {
  const tooltip = byId('tooltip');
  tooltip.hidden = !slice;
  if (!slice) return;
  const {name, args} = slice.label;
  tooltip.replaceChildren(
      element('h3', '', swatch(slice.paint.fill), name), element('dl', '', ...factsOf(slice)),
      ...quotation('', args, source), ...quotation('called from ', args.called_from, source),
      ...otherSide(slice, source));

  const {offsetWidth: width, offsetHeight: height} = tooltip;
  const below = clientY + TOOLTIP_OFFSET;
  const top = below + height < innerHeight ? below : clientY - TOOLTIP_OFFSET - height;
  const left = Math.min(clientX + TOOLTIP_OFFSET, innerWidth - width - TOOLTIP_OFFSET);
  tooltip.style.left = `${Math.max(left, 0)}px`;
  tooltip.style.top = `${Math.max(top, 0)}px`;
}
