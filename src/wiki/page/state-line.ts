// The state as a page's last line. docs/page-format.md describes it, with the stored names.

import * as z from 'zod';
import { rememberedSchema } from '../../settings';
import { hash } from '../../util/hash';
import { jsonWithEscapes } from '../../util/json';
import { PAGE_KINDS } from '../kinds';
import {
  chunks,
  DERIVED_ROLES,
  type PageState,
  PIECE_HASH_LENGTH,
  type SectionRecord,
  spansRooms,
} from './state';

const FORMAT_VERSION = 2;
const PASSAGE_HASH_LENGTH = 8;
const CHECKSUM_LENGTH = 6;

export const STATE_LINE = /^%% room-wiki (\d+) (\S+) (\S+) %%[ \t]*$/m;

const text = z.string();
const texts = z.array(text);

const storedSection = z.object({
  role: z.enum(['intro', 'user', ...DERIVED_ROLES]).optional(),
  heading: text,
  covers: text,
  echoes: text,
  verbatim: z.number().optional(),
  stale: z.boolean().optional(),
  isResplit: z.boolean().optional(),
  marks: text,
  mentions: texts.optional(),
});

const storedState = z.object({
  kind: z.enum(PAGE_KINDS),
  room: text,
  title: text,
  home: text,
  isSubject: z.boolean().optional(),
  grouping: z.literal('subjects').optional(),
  partOf: text.optional(),
  isPeriod: z.boolean().optional(),
  smallSubjects: z.record(text, texts).optional(),
  summary: text.optional(),
  agent: text.optional(),
  stale: z.boolean().optional(),
  tags: texts.optional(),
  notes: z.array(
    z.object({
      key: text,
      path: text,
      hash: text,
      context: text,
      order: text,
      tags: texts.optional(),
      links: z.record(text, texts).optional(),
      transcripts: z.record(text, text).optional(),
    }),
  ),
  sections: z.array(storedSection),
  footnotes: texts,
  related: texts.optional(),
  linked: z.boolean().optional(),
  roster: z
    .array(
      z.object({
        id: text,
        room: text,
        title: text,
        isSubject: z.boolean().optional(),
        notes: text,
      }),
    )
    .optional(),
  subjects: text.optional(),
  settings: rememberedSchema.optional(),
});

/** Base64, so that nothing in the line reads as a link, a tag or the comment's end. */
export function printState({ assignedPath, listed, linkTargets, ...state }: PageState): string {
  // The schema puts the fields in their order, and leaves out all others.
  const stored = storedState.parse({
    ...state,
    home: assignedPath,
    sections: state.sections.map(packSection),
    roster: listed,
    subjects: linkTargets,
  });
  const payload = btoa(jsonWithEscapes(stored, /[^ -~]/g));
  // The first release would take a page that spans rooms for one of the top-level notes.
  // It would also find the state of a page with newer roles damaged.
  const hasNewRoles = state.sections.some(
    ({ role = 'user' }) => !['intro', 'related', 'user'].includes(role),
  );
  const version = spansRooms(state) || hasNewRoles ? FORMAT_VERSION : 1;
  return `%% room-wiki ${version} ${hash(payload, CHECKSUM_LENGTH)} ${payload} %%`;
}

export function readState(page: string): PageState | 'damaged' | 'newer' {
  // A later format need not have this one's fields, so only the number is read.
  const versions = [...page.matchAll(/^%% room-wiki (\d+) /gm)];
  if (Number(versions.at(-1)?.[1]) > FORMAT_VERSION) return 'newer';
  const [, , checksum, payload = ''] = findStateLine(page) ?? [];
  if (checksum !== hash(payload, CHECKSUM_LENGTH)) return 'damaged';
  try {
    const { home, roster, subjects, ...state } = storedState.parse(JSON.parse(atob(payload)));
    const sections = state.sections.map(unpackSection);
    return { ...state, sections, assignedPath: home, listed: roster, linkTargets: subjects };
  } catch {
    return 'damaged';
  }
}

export function isFormat1(page: string): boolean {
  return findStateLine(page)?.[1] === '1';
}

export function withoutStateLine(page: string): string {
  const line = findStateLine(page);
  const at = line?.index ?? 0;
  return page.slice(0, at) + page.slice(at + (line?.[0].length ?? 0));
}

/** The page's own state line is the last. One in copied code is just text. */
function findStateLine(page: string): RegExpMatchArray | undefined {
  return [...page.matchAll(new RegExp(STATE_LINE, 'gm'))].at(-1);
}

function packSection(section: SectionRecord): z.infer<typeof storedSection> {
  return {
    ...section,
    covers: packRuns(section.covers, PASSAGE_HASH_LENGTH),
    echoes: packRuns(section.alsoUses, PASSAGE_HASH_LENGTH),
    marks: packRuns(section.fingerprints, PIECE_HASH_LENGTH),
  };
}

function unpackSection({ echoes, marks, ...rest }: z.infer<typeof storedSection>): SectionRecord {
  return {
    ...rest,
    covers: unpackRuns(rest.covers, PASSAGE_HASH_LENGTH),
    alsoUses: unpackRuns(echoes, PASSAGE_HASH_LENGTH),
    fingerprints: unpackRuns(marks, PIECE_HASH_LENGTH),
  };
}

/** Items of keys and a hash, as runs of `keys:hashhash…`, since neighbours mostly share their keys. */
function packRuns(items: string[], hashLength: number): string {
  const parts = items.map((item, i) => {
    const keys = item.slice(0, -hashLength);
    const continues = items[i - 1]?.slice(0, -hashLength) === keys;
    return (continues ? '' : ` ${keys}:`) + item.slice(-hashLength);
  });
  return parts.join('').trim();
}

function unpackRuns(runs: string, hashLength: number): string[] {
  return runs.split(' ').flatMap((run) => {
    const [keys = '', hashes = ''] = run.split(':');
    return chunks(hashes, hashLength).map((item) => keys + item);
  });
}
