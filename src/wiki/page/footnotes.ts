import { findLinks, wikilink } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { inAllLanguages } from '../../messages/message';
import { kindOf } from '../../sources/kinds';
import { FROM_PICTURE, type Note, type Passage, type Source, sourcesOf } from '../../sources/note';
import { createResolver } from '../../sources/resolve';
import { hash } from '../../util/hash';
import { countsOf } from '../../util/lists';
import { once } from '../../util/once';
import { compareText, foldCase, matchesOf } from '../../util/strings';
import { MARKS } from './normal-form';
import { pathId } from './note-paths';
import { KEY_LENGTH, type NoteRecord } from './state';

/** A page's footnote definitions by id. */
export type Footnotes = Map<string, string>;

const HEADING_HASH_LENGTH = 4;
const OUR_ID = /^[a-z\d]{4}(?:-[a-z\d]{4})?$/;
const REMOVED = inAllLanguages('source-removed');
const STEP = ' › ';
/** A formatter may wrap a definition onto indented lines. */
const DEFINITION = /^\[\^([^\]\s]+)\]:(.*(?:\n(?: {4}|\t).*\S.*)*)\n?/gm;
const FIRST_LINK = /^\[(?:\[.*?\]\]|[^[\]]*\]\([^ [\]]*\.\w+(?:#[^ ]*)?\))/;
/** Nothing, or brackets with a year and no word. */
const PLAIN_DATE = /^(?: \((?!.*\p{L}{2})[^()]*\d{4}[^()]*\))?$/u;

/** Made of the note's key and the passage's place, so it is the same in every build. */
export function footnoteId(key: string, { passage }: Source): string {
  return idFor(key, placeOf(passage));
}

function idFor(key: string, place: string[]): string {
  return place.length > 0 ? `${key}-${hash(place.join('\n'), HEADING_HASH_LENGTH)}` : key;
}

export function footnoteText(source: Source): string {
  const label = labelOf(source);
  const date = dateAfter(label, source.note);
  if (PLAIN_DATE.test(date)) return linkToSource(source, label) + date;
  // After the link, a date in words could not be told from a remark of the user's.
  return linkToSource(source, labelOf(source, date));
}

export function linkToSource(source: Source, label = labelOf(source)): string {
  return wikilink(source.note.path, { heading: anchorOf(source), label });
}

/** Outer headings often hold a date or a number that the passage itself does not repeat. */
function labelOf({ note, passage }: Source, date = ''): string {
  return plainLine([note.title + date, ...placeOf(passage)].join(STEP));
}

function placeOf({ headings, page }: Passage): string[] {
  return page === undefined ? headings : [...headings, `p. ${page}`];
}

/** What follows the `#` in a link. Obsidian can go to a PDF's page, and to a note's heading. */
function anchorOf({ note, passage: { headings, anchors, page } }: Source): string[] {
  if (page !== undefined) return [`page=${page}`];
  if (kindOf(note.path) !== 'markdown') return [];
  const picture = headings.indexOf(FROM_PICTURE);
  const own = picture < 0 ? headings : headings.slice(0, picture);
  // Only `headings` have their credentials masked.
  const written = own.map((heading, i) =>
    note.hasCredentials ? heading : (anchors?.[i] ?? heading),
  );
  // A name alone leads to the first heading that has it.
  return repeatedHeadings(note).has(foldCase(own.at(-1) ?? '')) ? written : written.slice(-1);
}

const repeatedHeadings = once(({ title, passages }: Note) => {
  const places = new Map([['', title]]);
  for (const { kind, text, headings } of passages) {
    const all = kind === 'heading' ? [...headings, text] : headings;
    all.forEach((heading, i) => places.set(all.slice(0, i + 1).join('\n'), heading));
  }
  const counts = countsOf([...places.values()].map(foldCase));
  return new Set([...counts].flatMap(([heading, count]) => (count > 1 ? heading : [])));
});

/** The note's date in brackets, unless the label shows it already. */
export function dateAfter(label: string, { date }: Note): string {
  return date && !label.includes(date) ? ` (${plainLine(date)})` : '';
}

/** Whether a definition has the shape that we give it, and so holds no words of the user's. */
export function isPlainFootnote(text: string): boolean {
  const rest = text.replace(FIRST_LINK, '');
  return rest === text ? REMOVED.includes(text) : PLAIN_DATE.test(rest);
}

/**
 * Takes our definitions out of a body, and leaves the user's own. A linter may have renumbered
 * them, so one is also known by the note that it leads to, and then gets its id back.
 */
export function takeFootnotes(
  body: string,
  notes: NoteRecord[],
  path: string,
): { body: string; footnotes: Footnotes } {
  const footnotes: Footnotes = new Map();
  if (!body.includes('[^')) return { body, footnotes };
  const keys = new Map(notes.map((record) => [record.path, record.key]));
  const recorded = new Set(keys.values());
  let resolve: ReturnType<typeof createResolver> | undefined;
  const idOf = (label: string, text: string): string | undefined => {
    const key = OUR_ID.test(label) ? label.slice(0, KEY_LENGTH) : undefined;
    if ((key && recorded.has(key)) || REMOVED.includes(text)) return label;
    const [link] = isPlainFootnote(text) ? findLinks(text) : [];
    if (!link?.label) return undefined;
    const own = keys.get((resolve ??= createResolver(keys.keys()))(link.target, path) ?? '');
    if (own) return idFor(own, link.label.split(STEP).slice(1));
    return key && [link.target, `${link.target}.md`].some((to) => pathId(to).startsWith(key))
      ? label
      : undefined;
  };

  const ids = new Map<string, string>();
  const rest = body.replace(DEFINITION, (line, label: string, wrapped: string) => {
    const text = unwrapped(wrapped);
    const id = idOf(label, text);
    const isTaken = id !== undefined && footnotes.has(id);
    // After a merge a definition may stand twice.
    if (id === undefined || (isTaken && !isPlainFootnote(text))) return line;
    if (!isTaken) footnotes.set(id, text);
    if (id !== label) ids.set(label, id);
    return '';
  });
  const relabel = (mark: string, label: string) => (ids.has(label) ? `[^${ids.get(label)}]` : mark);
  return {
    body: ids.size > 0 ? mapOutsideCode(rest, (s) => s.replace(MARKS, relabel)) : rest,
    footnotes,
  };
}

/** Every definition in a text, whoever wrote it. */
export function definitionsIn(text: string): Footnotes {
  return new Map(matchesOf(DEFINITION, text).map(([, id = '', own = '']) => [id, unwrapped(own)]));
}

function unwrapped(definition: string): string {
  return definition.replace(/\n\s+/g, ' ').trim();
}

/** In code, `[^1]` is a pattern and no mark. */
function mapOutsideCode(text: string, map: (prose: string) => string): string {
  return text.replace(/(`+)[^]*?\1(?!`)|[^`]+/g, (run, code?: string) => (code ? run : map(run)));
}

/** The ids of the footnotes that a text refers to. */
export function marksIn(text: string): string[] {
  return matchesOf(MARKS, text).map(([, id = '']) => id);
}

/**
 * The definitions that something refers to, and any that the user wrote in. They are sorted, so that
 * none moves when the text does, and two devices' changes to them merge.
 */
export function footnotesInUse(body: string, footnotes: Footnotes): Footnotes {
  const used = new Set(marksIn(body));
  const kept = [...footnotes].filter(([id, text]) => used.has(id) || !isPlainFootnote(text));
  return new Map(kept.sort(([a, first], [b, second]) => compareText(first + a, second + b)));
}

/** Defines this note's footnotes anew, but for those that the user wrote in. */
export function refreshFootnotes(
  footnotes: Footnotes,
  key: string,
  note: Note,
  restores = false,
): void {
  for (const source of sourcesOf(note)) {
    const id = footnoteId(key, source);
    const text = footnotes.get(id);
    // Older pages have a date in words after the link too.
    if (text === undefined ? restores : isPlainFootnote(text.replace(dateAfter('', note), '')))
      footnotes.set(id, footnoteText(source));
  }
}
