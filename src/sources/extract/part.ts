import { inWords, type Message } from '../../messages/message';
import { escapePipes } from '../../util/strings';
import type { Skipped } from '../vault';

/** A piece of a file, as Markdown. Every extractor turns its kind of file into a list of these. */
export interface FilePart {
  markdown: string;
  /** The headings above it, outermost first. */
  headings: string[];
  /** In a PDF, its page, counted from 1. */
  page?: number;
}

/** All that an extractor finds in a file. */
export interface Content {
  parts: FilePart[];
  /** In a PDF, the pages that are scanned, blank or only pictures. */
  pagesWithoutText?: number[];
}

/** Thrown by an extractor. The file is skipped and named, and counts as unchanged. */
export class CannotExtract extends Error {
  constructor(
    readonly detail: Message,
    readonly reason: Skipped['reason'] = 'unreadable',
  ) {
    super(inWords(detail));
  }
}

const INLINE_SYNTAX = /[\\`*[]|<(?=\S)|%(?=%)|([=~])(?=\1\S)|&(?=#?\w+;)/g;
const BLOCK_SYNTAX = /^(?:\d+(?=[.)](?: |$))|(?=[#>+=|-]))/;

/** A line of plain text as Markdown that shows just that text. */
export function asMarkdown(text: string): string {
  const escaped = text
    .replace(INLINE_SYNTAX, (found) => (found === '%' ? '%\\' : `\\${found}`))
    .replace(/ (?=[#^]\w)|(?:^|[\s(])(?=_)/g, '$&\\')
    .replace(BLOCK_SYNTAX, '$&\\');
  // It takes two to make math.
  return /\$[^]*\$/.test(text) ? escaped.replaceAll('$', '\\$') : escaped;
}

/** A table whose first row is its header. The cells are Markdown. */
export function tableOf(rows: string[][]): string {
  const [header = [], ...body] = rows.map((cells) => cells.map(escapePipes));
  const lines = [header, header.map(() => '---'), ...body];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
