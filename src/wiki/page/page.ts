import { ranked } from '../../util/lists';
import { type Footnotes, footnotesInUse, isPlainFootnote, takeFootnotes } from './footnotes';
import { locateSections } from './locate';
import { hasOwnProperties, printFrontMatter, type PropertyBlocks, splitPage } from './properties';
import { isEdited, keysIn, type Section } from './section';
import type { PageState } from './state';
import { printState, withoutStateLine } from './state-line';

/** Obsidian's tag pane drowns when every page carries all its notes' tags. */
const MAX_TAGS = 20;

/** One of our files. Only its state line has been read, which is all that most builds need. */
export interface StoredPage {
  id: string;
  path: string;
  text: string;
  state: PageState;
}

/** A page opened for changing. `state.sections` is brought up to date when it is printed. */
export interface Page {
  id: string;
  path: string;
  front: PropertyBlocks;
  state: PageState;
  sections: Section[];
  footnotes: Footnotes;
  /** Set if its state line was damaged, so that its old text could not be told from the user's. */
  reclaimed?: boolean;
  /** What it was opened from, and how it would have printed then. Unset on a new page. */
  origin?: { stored: StoredPage; body: string; state: PageState };
}

export type PageIdentity = Pick<
  PageState,
  'kind' | 'room' | 'title' | 'isSubject' | 'grouping' | 'partOf' | 'isPeriod'
>;

export function newPage(id: string, path: string, identity: PageIdentity): Page {
  const state = { ...identity, assignedPath: path, notes: [], sections: [], footnotes: [] };
  return { id, path, front: new Map(), state, sections: [], footnotes: new Map() };
}

export function openPage(stored: StoredPage): Page {
  const { id, path, state } = stored;
  const { front, body: whole } = splitPage(stored.text.replace(/\r\n?/g, '\n'));
  const { body, footnotes } = takeFootnotes(withoutStateLine(whole), state.footnotes);
  const sections = locateSections(body, state.sections);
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
  const { body, state } = assemble(page);
  state.tags = options.tags ? commonTags(state) : undefined;
  const stateLine = printState(state);
  const rewritten = body !== page.origin?.body;
  if (page.origin && !rewritten && stateLine === printState(page.origin.state)) return undefined;
  const was = page.origin?.stored.state;
  const front = printFrontMatter({ ...page, state }, was, rewritten ? options.today : undefined);
  return `${front}\n${body}\n\n${stateLine}\n`;
}

export function commonTags(state: PageState): string[] {
  const tags = ranked(state.notes.flatMap((note) => note.tags ?? [])).map(([tag]) => tag);
  return tags.slice(0, MAX_TAGS).sort();
}

/** Derives what follows from the sections: the body, the footnotes in use and the notes recorded. */
function assemble(page: Page): { body: string; state: PageState } {
  const text = page.sections.flatMap((section) => section.text || []).join('\n\n');
  const footnotes = footnotesInUse(text, page.footnotes);
  const definitions = [...footnotes].map(([id, source]) => `[^${id}]: ${source}`).join('\n');
  const sections = page.sections.filter((section) => section.role !== 'user');
  const keys = keysIn(sections);
  const notes = page.state.notes.filter((note) => keys.has(note.key));
  return {
    body: definitions ? `${text}\n\n${definitions}` : text,
    state: { ...page.state, notes, sections, footnotes: [...footnotes.keys()] },
  };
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
