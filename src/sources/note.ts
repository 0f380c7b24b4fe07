// Pages record these hashes for every note and passage, so they are no longer than they need be.
export const NOTE_HASH_LENGTH = 8;
export const CONTEXT_LENGTH = 4;
export const PASSAGE_HASH_LENGTH = 5;

/** A parsed note. */
export interface Note {
  /** Vault path, with its extension. */
  path: string;
  /** The room's full path. Notes at the top of the vault have the room `''`. */
  room: string;
  /** The note's sole opening `#` heading, or else its file name. One line. */
  title: string;
  /** From a property or the name: YYYY-MM-DD, or as written where that would be a guess. */
  date?: string;
  /** The properties that the user chose to send along. */
  properties: Record<string, string>;
  /** Of the pictures that it embeds, as far as they have been read. */
  transcripts?: Transcript[];
  /** From properties and text, without `#`. */
  tags: string[];
  /** Equals its `NoteFile`'s. */
  hash: string;
  /** A hash of the date, the properties and the title heading, but not of the file name. */
  context: string;
  passages: Passage[];
  /** Set if credentials were masked in its text. */
  hasCredentials?: true;
}

/** What a model has read in a picture. */
export interface Transcript {
  path: string;
  /** Of the picture's bytes. */
  hash: string;
  /** Empty if the picture has none. */
  text: string;
}

export type PassageKind =
  'paragraph' | 'item' | 'quote' | 'heading' | 'html' | 'code' | 'table' | 'math' | 'embed';

/** One block of a note. */
export interface Passage {
  kind: PassageKind;
  /**
   * Markdown that stands alone on any page: no comments, `\n` line ends, fences closed, reference
   * links and footnotes inlined, and live links given by full path. A `heading` has no `#` marks.
   */
  text: string;
  /** The headings above it, outermost first, without the title heading. */
  headings: string[];
  /** The same as they are typed, which is how a link finds them. Set only if one has a link. */
  anchors?: string[];
  /** Over text and headings, ignoring link targets. Unique within the note. */
  hash: string;
  /** Its links and embeds within the vault, in order. */
  links: Link[];
  /** In a PDF, its page, counted from 1. */
  page?: number;
  /** How many list items enclose it, where an item was split at its children. */
  depth?: number;
}

export interface Link {
  /** The target as the note gives it, without heading or block. */
  target: string;
  /** The vault path that it leads to. Undefined for a dead link. */
  path?: string;
}

/** A passage with the note that holds it. Compare sources by their `passage`. */
export interface Source {
  note: Note;
  passage: Passage;
}

/** Some passages of one note. */
export interface NoteSources {
  note: Note;
  sources: Source[];
}

const EXHIBIT_KINDS = new Set<PassageKind>(['code', 'table', 'math', 'embed', 'html']);

/** Exhibits are placed by id and never retyped. */
export function isExhibit(passage: Passage): boolean {
  return EXHIBIT_KINDS.has(passage.kind);
}

export const CALLOUT = /^> *\[![\w-]+\]/;

/** Whether a retelling cannot stand for it: an exhibit, a callout, or a quote with code in it. */
export function mustBePlaced(passage: Passage): boolean {
  const { kind, text } = passage;
  return isExhibit(passage) || (kind === 'quote' && (CALLOUT.test(text) || /```|~~~/.test(text)));
}

export function sourcesOf(note: Note): Source[] {
  return note.passages.map((passage) => ({ note, passage }));
}

export function textOf(sources: Source[]): string {
  return sources.map(({ passage }) => passage.text).join('\n');
}

/** The last heading of a passage that was read from a picture. Requests carry it, so it is English. */
export const FROM_PICTURE = 'Read from a picture';

export function allTextOf({ title, passages }: Note): string {
  return [title, ...passages.flatMap(({ headings, text }) => [...headings, text])].join('\n');
}
