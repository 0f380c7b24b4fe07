import type { Language } from '../../messages/message';
import type { Remembered } from '../../settings';
import type { Note, Transcript } from '../../sources/note';
import type { PageKind } from '../kinds';

export const KEY_LENGTH = 4;
export const PIECE_HASH_LENGTH = 4;
export const ORDER_LENGTH = 3;

/** What a page records about itself, so that the next build needs nothing else. */
export interface PageState {
  kind: PageKind;
  room: string;
  title: string;
  /** Where we put the page. It stands elsewhere if the user moved it. */
  assignedPath: string;
  /** It is on one particular thing, such as a person or a project, and not on a topic. */
  isSubject?: boolean;
  /** Set if it was planned with pages that span rooms. */
  grouping?: 'subjects';
  /** The id of the page that it was split off from. */
  partOf?: string;
  /** It holds a past period of that page's history, and takes no new passages. */
  isPeriod?: boolean;
  /** The owner shaped it, so it keeps its title and its passages, also through a rebuild. */
  isKept?: boolean;
  /** Hashes of the pages that the owner merged into it. What is planned for them comes here. */
  replaces?: string[];
  /** Ids of the pages that the owner moved its sections to. A redirect leads to the first. */
  movedTo?: string[];
  /** A hash of the page's own instruction, as of the last build. */
  instruction?: string;
  /** Subjects with too few passages for a page, which stand here meanwhile: their hashes, by title. */
  smallSubjects?: Record<string, string[]>;
  /**
   * On a merged page: refs of the passages whose change was rejected. Only a rebuild sends them. On a
   * page that spans rooms: each note's key and hash, as of when grouping by folders was rejected.
   */
  rejected?: string[];
  /** Of the words that code puts on it. Unset means English. */
  language?: Language;
  summary?: string;
  agent?: string;
  stale?: boolean;
  /** The tags that we put in the front matter. Unset while that property is switched off. */
  tags?: string[];
  notes: NoteRecord[];
  sections: SectionRecord[];
  /** Ids of related pages. Unset until they are chosen. */
  related?: string[];
  /** Unset from when the text is rewritten until its links are made. */
  linked?: boolean;
  /** The pages that an overview or the index lists, so that a deleted one can be restored. */
  listed?: ListedPage[];
  /** On the index: a hash of the pages that could be linked to, as of the last linking. */
  linkTargets?: string;
  /** On the index: the settings that the wiki remembers. The first release recorded none. */
  settings?: Remembered;
}

export interface NoteRecord {
  /** Names the note within this page, and stays when the note is renamed. */
  key: string;
  path: string;
  /** Empty while the page is behind the note. */
  hash: string;
  context: string;
  /** The start of each of its passages' hashes, in order, here or elsewhere. Empty if lost. */
  order: string;
  tags?: string[];
  /** By passage hash: the path that each link led to, or `?` and the target of a dead one. */
  links?: Record<string, string[]>;
  /** The text of its pictures, so that no other device pays for it again. */
  transcripts?: Transcript[];
}

/** The sections that code derives for a written page, in the order in which they follow its content. */
export const DERIVED_ROLES = ['moved', 'tasks', 'mentions', 'parts', 'related'] as const;

export type DerivedRole = (typeof DERIVED_ROLES)[number];

export interface SectionRecord {
  /** Sections without a role hold the notes' content. */
  role?: 'intro' | 'user' | DerivedRole;
  heading: string;
  /** The passages that it must keep, each as a ref: its note's key, then its hash. */
  covers: string[];
  /** Refs of other passages that its text draws on. */
  alsoUses: string[];
  /** How many of `covers` are in its callout. */
  verbatim?: number;
  /** Set when it needs rewriting for a reason that its passages' hashes do not show. */
  stale?: boolean;
  /** Set if the user rejected its rewriting. It is behind its notes, and yet not due. */
  isRejected?: boolean;
  /** Set if it was written from other passages than its unchanged notes now split into. */
  isResplit?: boolean;
  /** One for each piece as we wrote it: the keys of the notes that it came from, then its hash. */
  fingerprints: string[];
  /** The words in it that we turned into links to other pages. */
  mentions?: string[];
}

export interface ListedPage {
  id: string;
  room: string;
  title: string;
  isSubject?: boolean;
  /** Hashes of the paths of a topic page's notes. */
  notes: string;
}

/** Whether the page draws on every room. Its own `room` is then empty. */
export function spansRooms(state: Pick<PageState, 'isSubject' | 'grouping'>): boolean {
  return state.isSubject === true && state.grouping === 'subjects';
}

export function chunks(text: string, length: number): string[] {
  const parts = [];
  for (let end = length; end <= text.length; end += length)
    parts.push(text.slice(end - length, end));
  return parts;
}

/** What `NoteRecord.order` is for the note as it splits now. */
export function orderOf(note: Note): string {
  return note.passages.map((passage) => passage.hash.slice(0, ORDER_LENGTH)).join('');
}

/** The files that a recorded note linked to. */
export function linkedPaths(record: NoteRecord): string[] {
  return Object.values(record.links ?? {})
    .flat()
    .filter((target) => !target.startsWith('?'));
}

/** The key of the note in one of `covers` or `alsoUses`. */
export function noteKeyOf(ref: string): string {
  return ref.slice(0, KEY_LENGTH);
}

export function passageHashOf(ref: string): string {
  return ref.slice(KEY_LENGTH);
}

export function fingerprintHash(fingerprint: string): string {
  return fingerprint.slice(-PIECE_HASH_LENGTH);
}

/** The fingerprint of the same piece in other words. */
export function withHash(fingerprint: string, hash = fingerprintHash(fingerprint)): string {
  return fingerprint.slice(0, -PIECE_HASH_LENGTH) + hash;
}

export function fingerprintKeys(fingerprint: string): string[] {
  return chunks(fingerprint.slice(0, -PIECE_HASH_LENGTH), KEY_LENGTH);
}

export function isDerived({ role }: Pick<SectionRecord, 'role'>): boolean {
  return rankOf(role) >= 0;
}

export function rankOf(role: SectionRecord['role']): number {
  return DERIVED_ROLES.findIndex((each) => each === role);
}
