import { replaceMasked } from '../../markdown/mask';
import { idsIn, CITATION, maskForMarks, PLACEMENT } from '../request/citations';
import { cleanReply } from './clean';

/** One block of a reply, as yet unchecked. */
export type Item =
  | { kind: 'part'; text: string }
  | { kind: 'heading'; text: string; level: number }
  | { kind: 'placement'; text: string; ids: string[] }
  | { kind: 'paragraph'; text: string }
  | Entry
  /** Its first line is the header. */
  | { kind: 'table'; text: string }
  /** Typed code or display math, without its fences. */
  | { kind: 'fence'; text: string }
  /** A footnote's or a link's definition. */
  | { kind: 'definition'; text: string };

/** A list's entry. It has a number if the list is ordered. */
export interface Entry {
  kind: 'entry';
  text: string;
  indent: number;
  number?: number;
}

const PART = /^(?:#+ *|[=*-]+ *)?(?:<\/?part\b[^<>]*>|part \d+(?: *[:.])?[ =*-]*$)/i;
const HEADING = /^(#{1,6})[ \t]+(.*)/;
const ENTRY = /^(?:[-*+•]|(\d{1,9})[.)])[ \t]+(.*)/;
const FENCE = /^(`{3,}(?=[^`]*$)|~{3,}|\$\$$)[ \t]*(\S*)/;
const RULE = /^(?:[-*_=] *){3,}$/;
const DELIMITER_ROW = /^(?=.*\|)(?=.*-)[|:\- \t]+$/;
const DEFINITION = /^\[(?:\^[^\]]*\]:|[^\]]*\]: *<?\w+:\/\/\S*$)/;
const CALLOUT = /^\[![\w-]+\][+-]? */;

/**
 * Reads a reply line by line. A Markdown parser would let one stray fence or tag swallow all the
 * rest, and the reply need not be well formed.
 */
export function itemsOf(reply: string): Item[] {
  const lines = cleanReply(reply).split('\n');
  const items: Item[] = [];
  const unclosed = new Set<string>();
  /** The item that the next line continues. */
  let open: Item | undefined;

  for (let at = 0; at < lines.length; at++) {
    const raw = lines[at] ?? '';
    const line = bare(raw);
    const [, fence, info = ''] = FENCE.exec(line) ?? [];
    if (fence) {
      open = undefined;
      // A fence around the reply itself is only wrapping.
      if (/^(?:markdown|md)$/i.test(info) || (at === 0 && !info) || unclosed.has(fence)) continue;
      let end = at + 1;
      while (end < lines.length && bare(lines[end] ?? '') !== fence) end++;
      if (end === lines.length) {
        unclosed.add(fence);
      } else {
        items.push({ kind: 'fence', text: lines.slice(at + 1, end).join('\n') });
        at = end;
      }
    } else if (line === '' || RULE.test(line)) {
      open = undefined;
    } else if (line.includes('|') && DELIMITER_ROW.test(bare(lines[at + 1] ?? ''))) {
      items.push((open = { kind: 'table', text: line }));
      at++;
    } else if (open?.kind === 'table' && line.includes('|')) {
      open.text += `\n${line}`;
    } else {
      for (const item of itemsOfLine(line, indentOf(raw))) {
        if (item.kind === 'paragraph' && (open?.kind === 'paragraph' || open?.kind === 'entry')) {
          open.text += ` ${item.text}`;
        } else {
          items.push((open = item));
        }
      }
    }
  }
  return items;
}

function itemsOfLine(line: string, indent: number): Item[] {
  const [part] = PART.exec(line) ?? [];
  if (part) {
    const rest = line.slice(part.length).trim();
    return [{ kind: 'part', text: part }, ...(rest ? withPlacements(rest) : [])];
  }
  const [, hashes, title = ''] = HEADING.exec(line) ?? [];
  if (hashes)
    return [
      { kind: 'heading', level: hashes.length, text: title.replace(/^\d\d?[.)] | #+$/g, '') },
    ];
  if (DEFINITION.test(line)) return [{ kind: 'definition', text: line }];

  const entry = ENTRY.exec(line);
  const [first, ...others] = withPlacements(entry ? (entry[2] ?? '') : line);
  if (!first) return [];
  if (!entry || first.kind !== 'paragraph') return [first, ...others];
  return [
    { kind: 'entry', text: first.text, indent, number: entry[1] ? Number(entry[1]) : undefined },
    ...others,
  ];
}

/** A placement belongs on a line of its own, but is also taken from within one. */
function withPlacements(line: string): Item[] {
  const text = line.replace(/^`(\{\{\w+\}\})`$/, '$1');
  const placements: Item[] = [];
  const rest = text.includes('{{')
    ? replaceMasked(text, maskForMarks(text), PLACEMENT, (placement) => {
        placements.push({ kind: 'placement', text: placement, ids: idsIn(placement) });
        return '';
      }).trim()
    : text;
  const hasWords = placements.length === 0 || /[\p{L}\p{N}]/u.test(rest.replace(CITATION, ''));
  return hasWords && rest ? [{ kind: 'paragraph', text: rest }, ...placements] : placements;
}

/** A line without its indent, quote marks or callout type. */
function bare(line: string): string {
  return line
    .replace(/^[\s>]+/, '')
    .replace(CALLOUT, '')
    .trimEnd();
}

function indentOf(line: string): number {
  return (/^[ \t>]*/.exec(line)?.[0] ?? '').replaceAll('\t', '    ').length;
}
