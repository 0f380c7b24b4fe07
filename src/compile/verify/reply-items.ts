import { replaceMasked } from '../../markdown/mask';
import { CITATION, hasWords, maskForCitations, PLACEMENT } from '../request/citations';
import { cleanReply } from './clean-reply';

export type RawItem = { text: string } & (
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

const PART = /^(?:#+ *|[=*-]+ *)?(?:<\/?part\b[^<>]*>|part \d+(?: *[:.])?[ =*-]*$)/i;
const HEADING = /^(#{1,6})[ \t]+(.*)/;
const BOLD_LINE = /^(\*\*|__)([^*_[\]]{0,80}[^*_[\].!。:：])[:：]?\1[:：]?$/;
export const CITED_END = new RegExp(
  `(?:[.。 ]${CITATION.source}|^${PLACEMENT.source})[.。]?$`,
  'i',
);
const ENTRY = /^(?:[-*+•]|(\d{1,9})[.)])[ \t]+(.*)/;
const FENCE = /^(`{3,}(?=[^`]*$)|~{3,}|\$\$$|\\\[$)[ \t]*(\S*)/;
const RULE = /^(?:[-*_=] *){3,}$/;
const DELIMITER_ROW = /^(?=.*\|)(?=.*-)[|:\- \t]+$/;
const DEFINITION = /^\[(?:\^[^\]]*\]:|[^\]]*\]: *<?\w+:\/\/\S*$)/;
const CALLOUT = /^\[![\w-]+\][+-]? */;

/**
 * Reads a reply line by line. A Markdown parser would let one stray fence or tag swallow all the
 * rest, and the reply need not be well formed.
 */
export function readItems(reply: string, respell: (line: string) => string): RawItem[] {
  const lines = cleanReply(reply).split('\n');
  const items: RawItem[] = [];
  const unclosed = new Set<string>();
  const boldLevel = lines.some((line) => line.startsWith('## ')) ? 3 : 2;
  /** The item that the next line continues. */
  let open: RawItem | undefined;

  for (let at = 0; at < lines.length; at++) {
    const raw = lines[at] ?? '';
    const line = bare(raw);
    const [, fence, info = ''] = FENCE.exec(line) ?? [];
    if (fence) {
      open = undefined;
      if (unclosed.has(fence) || isWrapping(lines, at, info, respell)) continue;
      const closer = fence === '\\[' ? '\\]' : fence;
      let end = at + 1;
      while (end < lines.length && bare(lines[end] ?? '') !== closer) end++;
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
      open.text += `\n${respell(line)}`;
    } else {
      for (const item of itemsOfLine(line, indentOf(raw), boldLevel, respell)) {
        if (
          item.kind === 'paragraph' &&
          !isOnlyCitations(item.kind, item.text) &&
          (open?.kind === 'paragraph' || open?.kind === 'entry')
        ) {
          open.text += ` ${item.text}`;
        } else {
          items.push((open = item));
        }
      }
    }
  }
  return items;
}

/** Whether a fence only wraps the reply or a part of it: what follows is no code. */
function isWrapping(
  lines: string[],
  at: number,
  info: string,
  respell: (line: string) => string,
): boolean {
  if (/^(?:markdown|md)$/i.test(info)) return true;
  let isEmpty = true;
  for (let next = at + 1; next < lines.length && !FENCE.test(bare(lines[next] ?? '')); next++) {
    const line = bare(lines[next] ?? '');
    if (PART.test(line) || CITED_END.test(respell(line))) return true;
    isEmpty &&= line === '';
  }
  return isEmpty && !info;
}

function itemsOfLine(
  line: string,
  indent: number,
  boldLevel: number,
  respell: (line: string) => string,
): RawItem[] {
  const [part] = PART.exec(line) ?? [];
  if (part) {
    const rest = line.slice(part.length).trim();
    return [{ kind: 'part', text: part }, ...(rest ? withPlacements(respell(rest)) : [])];
  }
  const [, hashes, title = ''] = HEADING.exec(line) ?? [];
  if (hashes)
    return [
      {
        kind: 'heading',
        level: hashes.length,
        text: respell(title).replace(/^\d\d?[.)] | #+$/g, ''),
      },
    ];
  const [, , bold] = BOLD_LINE.exec(line) ?? [];
  if (bold && respell(line) === line) return [{ kind: 'heading', level: boldLevel, text: bold }];
  if (DEFINITION.test(line)) return [{ kind: 'definition', text: line }];

  const entry = ENTRY.exec(line);
  const [first, ...others] = withPlacements(respell(entry ? (entry[2] ?? '') : line));
  if (!first) return [];
  if (!entry || first.kind !== 'paragraph') return [first, ...others];
  return [
    { kind: 'entry', text: first.text, indent, number: entry[1] ? Number(entry[1]) : undefined },
    ...others,
  ];
}

/** A placement belongs on a line of its own, but is also taken from within one. */
function withPlacements(text: string): RawItem[] {
  const placements: RawItem[] = [];
  const rest = text.includes('{{')
    ? replaceMasked(text, maskForCitations(text), PLACEMENT, (placement) => {
        placements.push({ kind: 'placement', text: placement });
        return '';
      }).trim()
    : text;
  const isText = placements.length === 0 || hasWords(rest);
  return isText && rest ? [{ kind: 'paragraph', text: rest }, ...placements] : placements;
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

export function isOnlyCitations(kind: RawItem['kind'], text: string): boolean {
  return kind === 'paragraph' && /^[[［【]/.test(text) && !hasWords(text);
}
