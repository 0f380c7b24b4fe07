import { ranked } from '../../util/lists';
import { compareText, withPlainLineEnds } from '../../util/strings';
import { type Footnotes, footnotesInUse, isPlainFootnote, takeFootnotes } from './footnotes';
import { format1Sections } from './format-1';
import { locateSections } from './locate';
import { hasOwnProperties, printFrontMatter, type PropertyBlocks, splitPage } from './properties';
import { isEdited, keysIn, type Section } from './section';
import { printSectionLines } from './section-line';
import type { PageState } from './state';
import { printPageLine, type StoredState, withoutState } from './state-line';

/** Obsidian's tag pane drowns when every page carries all its notes' tags. */
const MAX_TAGS = 20;

/** One of our files. Only its state has been read, which is all that most builds need. */
export interface StoredPage extends StoredState {
  id: string;
  path: string;
  text: string;
}

/** A page opened for changing. `state.sections` is brought up to date when it is printed. */
export interface Page {
  id: string;
  path: string;
  front: PropertyBlocks;
  state: PageState;
  sections: Section[];
  footnotes: Footnotes;
  /** What it was opened from, and how it would have printed then. Unset on a new page. */
  origin?: { stored: StoredPage } & Assembled;
}

export type PageIdentity = Pick<
  PageState,
  'kind' | 'room' | 'title' | 'isSubject' | 'grouping' | 'partOf' | 'isPeriod' | 'isKept'
>;

export function newPage(id: string, path: string, identity: PageIdentity): Page {
  const state = { ...identity, assignedPath: path, notes: [], sections: [] };
  return { id, path, front: new Map(), state, sections: [], footnotes: new Map() };
}

export function openPage(stored: StoredPage): Page {
  const { id, path, state } = stored;
  const { front, body: whole } = splitPage(withoutState(withPlainLineEnds(stored.text)));
  const { body, footnotes } = takeFootnotes(whole, state.notes, path);
  const sections = stored.isFormat1
    ? format1Sections(body, state.sections)
    : locateSections(body, state.sections);
  const page: Page = { id, path, front, state, sections, footnotes };
  return { ...copyPage(page), origin: { stored, ...assemble(page) } };
}

/** A page that can be changed while this one stays as it is. */
export function copyPage(page: Page): Page {
  return {
    ...page,
    state: { ...page.state, notes: page.state.notes.map((note) => ({ ...note })) },
    sections: page.sections.map((section) => ({ ...section })),
    footnotes: new Map(page.footnotes),
  };
}

/** The page's text, or undefined if nothing about it has changed since it was opened. */
export function printPage(
  page: Page,
  options: { today: string; tags: boolean },
): string | undefined {
  const { id, origin } = page;
  const now = assemble(page);
  const { state } = now;
  state.tags = options.tags ? commonTags(state) : undefined;
  const body = printBody(id, now);
  const rewritten = now.text !== origin?.text;
  const isDamaged = origin?.stored.damage !== undefined;
  if (origin && !rewritten && !isDamaged && body === printBody(id, origin)) return undefined;
  const updated = rewritten ? options.today : undefined;
  const front = printFrontMatter({ ...page, state }, origin?.stored.state, updated, isDamaged);
  return `${front}\n${body}\n`;
}

function printBody(id: string, { sections, definitions, state }: Assembled): string {
  const lines = printSectionLines(id, state.sections, state.notes).reverse();
  const blocks = sections.flatMap(({ role, text }) => [text, role === 'user' ? '' : lines.pop()]);
  return [...blocks, definitions, printPageLine(state)].filter(Boolean).join('\n\n');
}

export function commonTags(state: PageState): string[] {
  const tags = ranked(state.notes.flatMap((note) => note.tags ?? [])).map(([tag]) => tag);
  return tags.slice(0, MAX_TAGS).sort();
}

/** A page with all that follows from its sections: the footnotes in use and the notes recorded. */
interface Assembled {
  sections: Section[];
  definitions: string;
  /** All that a reader sees. */
  text: string;
  state: PageState;
}

function assemble(page: Page): Assembled {
  const body = page.sections.flatMap((section) => section.text || []).join('\n\n');
  const footnotes = footnotesInUse(body, page.footnotes);
  const definitions = [...footnotes].map(([id, source]) => `[^${id}]: ${source}`).join('\n');
  const sections = page.sections.filter((section) => section.role !== 'user');
  const keys = keysIn(sections);
  const notes = page.state.notes
    .filter((note) => keys.has(note.key))
    .sort((a, b) => compareText(a.path, b.path));
  const state = { ...page.state, notes, sections };
  return { sections: page.sections, definitions, text: body + definitions, state };
}

/** The sections that hold the notes' content. */
export function contentOf(page: Page): Section[] {
  return page.sections.filter((section) => !section.role);
}

/** Whether the page holds anything of the user's. Such a page is never trashed. */
export function isPageEdited(page: Page): boolean {
  const written = page.origin?.stored.state;
  return (
    page.sections.some(isEdited) ||
    [...page.footnotes.values()].some((text) => !isPlainFootnote(text)) ||
    (written !== undefined && hasOwnProperties(page.id, page.front, written))
  );
}
