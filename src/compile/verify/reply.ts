import { replaceMasked } from '../../markdown/mask';
import type { Source } from '../../sources/note';
import { ranked } from '../../util/lists';
import {
  CITATION,
  type CitedText,
  idsIn,
  maskForCitations,
  PLACEMENT,
  readCitations,
} from '../request/citations';
import { cleanReply } from './clean';

type RawItem = { text: string } & (
  | { kind: 'part' | 'placement' | 'paragraph' }
  | { kind: 'heading'; level: number }
  /** A list's entry. It has a number if the list is ordered. */
  | { kind: 'entry'; indent: number; number?: number }
  /** Its first line is the header. */
  | { kind: 'table' }
  /** Typed code or display math, without its fences. */
  | { kind: 'fence' }
  /** A footnote's or a link's definition. */
  | { kind: 'definition' }
);

/** One block of a reply, as yet unchecked. */
export type ReplyItem = RawItem & CitedText;

/** What a reply says for one part of its request. */
export interface ParsedPart {
  ids: Map<string, Source>;
  items: ReplyItem[];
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
 * Gives each item of a reply to the part whose ids it cites, since the model's own part tags may be
 * wrong or missing. An item without ids, such as a heading, goes with the next one that has some.
 */
export function parseReply(reply: string, ids: Map<string, Source>[]): ParsedPart[] {
  const parts = ids.map((own): ParsedPart => ({ ids: own, items: [] }));
  const partOf = new Map(parts.flatMap((part) => [...part.ids.keys()].map((id) => [id, part])));
  let [current] = parts;
  const waiting: ReplyItem[] = [];
  const flush = () => {
    for (const item of waiting.splice(0)) current?.items.push(item);
  };
  for (const item of readItems(reply).map(withCitations)) {
    if (item.kind === 'part') flush();
    waiting.push(item);
    const [mostCited] = ranked(item.ids.flatMap((id) => partOf.get(id) ?? []));
    if (!mostCited) continue;
    current = mostCited[0];
    flush();
  }
  flush();
  return parts;
}

function withCitations(item: RawItem): ReplyItem {
  const { kind, text } = item;
  if (kind !== 'placement' && kind !== 'fence' && kind !== 'definition')
    return { ...item, ...readCitations(text) };
  return { ...item, written: text, masked: text, ids: kind === 'placement' ? idsIn(text) : [] };
}

/**
 * Reads a reply line by line. A Markdown parser would let one stray fence or tag swallow all the
 * rest, and the reply need not be well formed.
 */
function readItems(reply: string): RawItem[] {
  const lines = cleanReply(reply).split('\n');
  const items: RawItem[] = [];
  const unclosed = new Set<string>();
  /** The item that the next line continues. */
  let open: RawItem | undefined;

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

function itemsOfLine(line: string, indent: number): RawItem[] {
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
function withPlacements(line: string): RawItem[] {
  const text = line.replace(/^`(\{\{\w+\}\})`$/, '$1');
  const placements: RawItem[] = [];
  const rest = text.includes('{{')
    ? replaceMasked(text, maskForCitations(text), PLACEMENT, (placement) => {
        placements.push({ kind: 'placement', text: placement });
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
