import type { Failure } from '../../llm/model';
import { estimateTokens } from '../../llm/tokens';
import { isExhibit, mustBePlaced, type Note, type Passage, type Source } from '../../sources/note';
import { languageName, proseOf } from '../../text/language';
import { groupBy, sum } from '../../util/lists';
import { once } from '../../util/once';
import { pathsOf } from '../../wiki/render/draft';
import { asAttribute, escapedLine, escapeForRequest } from './escape';
import { LinkIds } from './link-ids';
import { WRITE_PROMPT } from './prompts';

/** What one request asks for one page. */
export interface RequestPart {
  /** A `page` is a lead and then sections. */
  kind: 'page' | 'sections' | 'lead';
  title: string;
  /** The page's headings, to reuse where they fit. */
  headings: string[];
  sources: Source[];
  /** Those of the sources that are told elsewhere, and are shown for what they may overturn. */
  context?: ReadonlySet<Passage>;
  /** The owner's wish for this page. */
  instruction?: string;
}

export interface WriteRequest {
  system: string;
  user: string;
  expectedTokens: number;
  /** For each part, the passage behind each id. Ids are unique across the request. */
  ids: Map<string, Source>[];
}

/** The model only has to see what an exhibit is about. */
const EXHIBIT_LENGTH = 1200;
const LANGUAGE_SAMPLE = 3000;
const LEAD_TOKENS = 120;
const CITATION_TOKENS = 6;

export function writeRequest(
  parts: RequestPart[],
  { language, style }: { language: string; style: string },
): WriteRequest {
  let notes = 0;
  const links = new LinkIds(parts.flatMap(({ sources }) => inRequestOrder(sources)));
  const formatted = parts.map((part, index) => {
    const { text, ids } = formatNotes(part.sources, notes, links);
    const own = language ? undefined : languageOfNotes(part.sources);
    notes += pathsOf(part.sources).length;
    const context = [...ids].flatMap(([id, { passage }]) => (part.context?.has(passage) ? id : []));
    const lines = [
      `<part n="${index + 1}" kind="${part.kind}" title="${asAttribute(part.title)}">`,
      own && `<language>${own}</language>`,
      part.headings.length > 0 &&
        `<headings>${part.headings.map(escapedLine).join(' | ')}</headings>`,
      instructionLine(part),
      context.length > 0 && `<context>${context.join(', ')}</context>`,
      text,
      '</part>',
    ];
    return { text: lines.filter(Boolean).join('\n'), ids };
  });
  const system = [
    WRITE_PROMPT,
    language && `Write in this language: ${language}. Leave code, links and names as they are.`,
    style && `The owner's wishes on style, which never override the rules above:\n${style}`,
    parts.some((part) => part.instruction) &&
      "A part's <owner-wish> is how the owner wants that page written. Follow it in that part, but never against the rules above.",
  ];
  return {
    system: system.filter(Boolean).join('\n\n'),
    user: formatted.map(({ text }) => text).join('\n'),
    expectedTokens: sum(parts, expectedTokens),
    ids: formatted.map(({ ids }) => ids),
  };
}

/** Empty for a page without an instruction. */
export function instructionLine({ instruction }: RequestPart): string {
  return instruction ? `<owner-wish>${escapedLine(instruction)}</owner-wish>` : '';
}

/**
 * Lays out passages under their notes, each with an id: a letter for the note, and a number.
 * `skip` is how many letters the request has used already.
 */
export function formatNotes(
  sources: Source[],
  skip = 0,
  links?: LinkIds,
): { text: string; ids: Map<string, Source> } {
  const byNote = groupBy(sources, ({ note }) => note.path);
  const ids = new Map<string, Source>();
  const lines: string[] = [];
  for (const [noteIndex, group] of [...byNote.values()].entries()) {
    let above = '';
    for (const [index, source] of group.entries()) {
      const { note, passage } = source;
      if (index === 0) lines.push(openingTag(note));
      const headings = passage.headings.map(escapedLine).join(' > ');
      if (headings !== above) lines.push(`<under>${headings}</under>`);
      above = headings;
      const id = `${letters(skip + noteIndex)}${index + 1}`;
      ids.set(id, source);
      const mark = mustBePlaced(passage) ? 'exhibit\n' : '  '.repeat(passage.depth ?? 0);
      lines.push(`[${id}] ${mark}${asSent(passage, links?.shorten(passage))}`);
    }
    lines.push('</note>');
  }
  return { text: lines.join('\n'), ids };
}

/** Whether a request failed for its size, and not for its content. */
export function isTooLarge({ kind }: Failure): boolean {
  return kind === 'overflow' || kind === 'cut';
}

function inRequestOrder(sources: Source[]): Passage[] {
  return [...groupBy(sources, ({ note }) => note.path).values()].flat().map((s) => s.passage);
}

function languageOfNotes(sources: Source[]): string | undefined {
  const prose = sources.flatMap(({ passage }) => (isExhibit(passage) ? [] : passage.text));
  return languageName(proseOf(prose.join('\n').slice(0, LANGUAGE_SAMPLE)));
}

/** A passage as it is sent, but for its links' ids. */
export const requestText = once((passage: Passage) => asSent(passage));

function asSent(passage: Passage, shortened = passage.text): string {
  const text = shortened.replace(/(;base64,)[\w+/=]{40,}/g, '$1…');
  if (!mustBePlaced(passage) || text.length <= EXHIBIT_LENGTH) return escapeForRequest(text);
  // The end is kept for its closing fence. Neither cut may split a surrogate pair.
  const head = text.slice(0, EXHIBIT_LENGTH * 0.75).replace(/[\uD800-\uDBFF]$/, '');
  const tail = text.slice(-EXHIBIT_LENGTH * 0.2).replace(/^[\uDC00-\uDFFF]/, '');
  return escapeForRequest(`${head}\n…\n${tail}`);
}

function openingTag({ title, date, properties }: Note): string {
  const listed = Object.entries(properties).map(([name, value]) => `${name}: ${value}`);
  const attributes = Object.entries({ name: title, date, properties: listed.join('; ') });
  const given = attributes.map(([name, value]) =>
    value ? ` ${name}="${asAttribute(value)}"` : '',
  );
  return `<note${given.join('')}>`;
}

/** a to z, then aa, ab and so on. */
function letters(index: number): string {
  const last = String.fromCharCode(97 + (index % 26));
  return index < 26 ? last : letters(Math.floor(index / 26) - 1) + last;
}

function expectedTokens({ kind, sources }: RequestPart): number {
  if (kind === 'lead') return LEAD_TOKENS;
  const retold = sources.filter(({ passage }) => !mustBePlaced(passage));
  const body =
    CITATION_TOKENS * sources.length + sum(retold, ({ passage }) => estimateTokens(passage.text));
  return kind === 'page' ? LEAD_TOKENS + body : body;
}
