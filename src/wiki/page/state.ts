import * as z from 'zod';
import { hash } from '../../util/hash';

/** The version of the state line. docs/page-format.md describes it. */
const FORMAT_VERSION = 1;

export const STATE_LINE = /^%% room-wiki (\d+) (\S+) (\S+) %%[ \t]*$/m;

export const KEY_LENGTH = 4;
export const PIECE_HASH_LENGTH = 5;
export const ORDER_LENGTH = 3;
const PASSAGE_HASH_LENGTH = 8;

/**
 * A list of items, each written as its notes' keys and then a hash. It is stored as runs of
 * `keys:hashhash…`, because neighbours mostly come from the same notes.
 */
function runs(hashLength: number) {
  return z.codec(z.string(), z.array(z.string()), {
    decode: (text) =>
      text.split(' ').flatMap((run) => {
        const [keys = '', hashes = ''] = run.split(':');
        return chunks(hashes, hashLength).map((item) => keys + item);
      }),
    encode: (items) =>
      items
        .map((item, i) => {
          const keys = item.slice(0, -hashLength);
          const continues = items[i - 1]?.slice(0, -hashLength) === keys;
          return (continues ? '' : ` ${keys}:`) + item.slice(-hashLength);
        })
        .join('')
        .trim(),
  });
}

export function chunks(text: string, length: number): string[] {
  const count = Math.floor(text.length / length);
  return Array.from({ length: count }, (_, i) => text.slice(i * length, (i + 1) * length));
}

const noteRecord = z.object({
  /** Names the note within this page, and stays when the note is renamed. */
  key: z.string(),
  path: z.string(),
  /** Empty while the page lags behind the note. */
  hash: z.string(),
  context: z.string(),
  /** The start of each of its passages' hashes, in order, whether they are here or elsewhere. */
  order: z.string(),
  tags: z.array(z.string()).optional(),
  /** By passage hash: the path that each link led to, or `?` and the target of a dead one. */
  links: z.record(z.string(), z.array(z.string())).optional(),
});

const sectionRecord = z.object({
  /** Sections without a role hold the notes' content. */
  role: z.enum(['intro', 'related', 'user']).optional(),
  heading: z.string(),
  /** The passages that it answers for, and those that it only draws on: note key, then hash. */
  covers: runs(PASSAGE_HASH_LENGTH),
  echoes: runs(PASSAGE_HASH_LENGTH),
  /** How many of `covers` are in its callout. */
  verbatim: z.number().optional(),
  /** Set when it needs rewriting for a reason that its passages' hashes do not show. */
  stale: z.boolean().optional(),
  /** Its pieces as written: the keys of the notes that each came from, then its hash. */
  marks: runs(PIECE_HASH_LENGTH),
  /** The words in it that we turned into links to other pages. */
  mentions: z.array(z.string()).optional(),
});

const rosterEntry = z.object({
  id: z.string(),
  room: z.string(),
  title: z.string(),
  /** Hashes of the paths of a topic page's notes. */
  notes: z.string(),
});

const pageState = z.object({
  kind: z.enum(['topic', 'merged', 'overview', 'index', 'log', 'answer']),
  room: z.string(),
  title: z.string(),
  /** Where we put the page. It stands elsewhere if the user moved it. */
  home: z.string(),
  summary: z.string().optional(),
  agent: z.string().optional(),
  stale: z.boolean().optional(),
  /** The tags that we put in the front matter. Unset while that property is switched off. */
  tags: z.array(z.string()).optional(),
  notes: z.array(noteRecord),
  sections: z.array(sectionRecord),
  /** The ids of the footnotes that we defined. */
  footnotes: z.array(z.string()),
  /** Ids of related pages. Unset until they are chosen. */
  related: z.array(z.string()).optional(),
  /** Unset from when the text is rewritten until its links are made. */
  linked: z.boolean().optional(),
  /** The pages that an overview or the index lists, so that a deleted one can be restored. */
  roster: z.array(rosterEntry).optional(),
  /** On the index: a hash of the pages that could be linked to, as of the last linking. */
  subjects: z.string().optional(),
});

export type PageState = z.infer<typeof pageState>;
export type PageKind = PageState['kind'];
export type NoteRecord = z.infer<typeof noteRecord>;
export type SectionRecord = z.infer<typeof sectionRecord>;
export type RosterEntry = z.infer<typeof rosterEntry>;

/** JSON in which the characters that a global pattern matches are written as escapes. */
export function jsonOf(value: unknown, escaped: RegExp): string {
  return JSON.stringify(value).replace(
    escaped,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Base64, so that nothing in the line reads as a link, a tag or the comment's end. */
export function printState(state: PageState): string {
  const payload = btoa(jsonOf(pageState.encode(state), /[^ -~]/g));
  return `%% room-wiki ${FORMAT_VERSION} ${hash(payload, 6)} ${payload} %%`;
}

/** The page's own state line is the last. One in copied code is just text. */
export function findStateLine(text: string): RegExpMatchArray | undefined {
  return [...text.matchAll(new RegExp(STATE_LINE, 'gm'))].at(-1);
}

export function readState(text: string): PageState | 'damaged' | 'newer' {
  // A later format need not have this one's fields, so only the number is read.
  const versions = [...text.matchAll(/^%% room-wiki (\d+) /gm)];
  if (Number(versions.at(-1)?.[1]) > FORMAT_VERSION) return 'newer';
  const [, , checksum, payload = ''] = findStateLine(text) ?? [];
  if (checksum !== hash(payload, 6)) return 'damaged';
  try {
    return pageState.parse(JSON.parse(atob(payload)));
  } catch {
    return 'damaged';
  }
}

/** The files that a recorded note linked to. */
export function linkedPaths(record: NoteRecord): string[] {
  return Object.values(record.links ?? {})
    .flat()
    .filter((target) => !target.startsWith('?'));
}

/** The key of the note in one of `covers` or `echoes`. */
export function noteKeyOf(ref: string): string {
  return ref.slice(0, KEY_LENGTH);
}

export function passageHashOf(ref: string): string {
  return ref.slice(KEY_LENGTH);
}

export function fingerprintHash(mark: string): string {
  return mark.slice(-PIECE_HASH_LENGTH);
}

export function fingerprintKeys(mark: string): string[] {
  return chunks(mark.slice(0, -PIECE_HASH_LENGTH), KEY_LENGTH);
}
