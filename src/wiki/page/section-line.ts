// A section's state, as the line below its text. It needs no other line, so that it stays true
// whichever of two devices' sections a merge keeps. docs/page-format.md gives the grammar.

import * as z from 'zod/mini';
import { CONTEXT_LENGTH, NOTE_HASH_LENGTH, PASSAGE_HASH_LENGTH } from '../../sources/note';
import { hash } from '../../util/hash';
import { flatMap, groupBy } from '../../util/lists';
import { compareText } from '../../util/strings';
import { noteFields, packFields, sectionFields, unpackFields } from './fields';
import { PATH_ID_LENGTH, pathId } from './note-paths';
import { keysIn } from './section';
import {
  chunks,
  fingerprintHash,
  fingerprintKeys,
  KEY_LENGTH,
  noteKeyOf,
  type NoteRecord,
  ORDER_LENGTH,
  passageHashOf,
  PIECE_HASH_LENGTH,
  type SectionRecord,
} from './state';

const OPENING = '%%wiki:';
const CHECKSUM_LENGTH = 3;
const NOTE = new RegExp(
  `^(\\w{${PATH_ID_LENGTH}})(\\w{${NOTE_HASH_LENGTH}}|-)(\\w{${CONTEXT_LENGTH}}|-)(\\w*)(?:\\.(\\w*))?(?:\\+(\\w*))?$`,
);

/** How a section stands to those before it, so that it is not taken for another version of one. */
const placeFields = z.object({
  /** How many of them have its role and heading. */
  n: z.optional(z.number()),
  /** That one of them tells another part of a passage that it covers. */
  shares: z.optional(z.boolean()),
});
const lineFields = z.extend(sectionFields, placeFields.shape);

/** One line as it was read. */
export interface SectionLine {
  record: SectionRecord;
  /** Its notes as they were when it was written. Only one line of a page has a note's `order`. */
  notes: NoteRecord[];
  /** Tells it from others with its role and heading. Two lines in one slot come from a merge. */
  slot: string;
  /** Unless it is set, a passage that another line covers too comes from a merge. */
  sharesPassages: boolean;
  /** False if it was altered. What could be read of it is then only a hint. */
  isIntact: boolean;
}

/** A line for each section. A note's details go with the first section that covers any of it. */
export function printSectionLines(
  pageId: string,
  sections: SectionRecord[],
  notes: NoteRecord[],
): string[] {
  const records = new Map(notes.map((record) => [record.key, record]));
  const keys = sections.map((section) => [...keysIn(section)].filter((key) => records.has(key)));
  const homes = new Map<string, SectionRecord>();
  for (const section of sections)
    for (const key of section.covers.map(noteKeyOf)) if (!homes.has(key)) homes.set(key, section);
  const namesakes = new Map<string, number>();
  const covered = new Set<string>();

  return sections.map((section, i) => {
    const own = (keys[i] ?? []).flatMap((key) => records.get(key) ?? []);
    for (const { key } of own) if (!homes.has(key)) homes.set(key, section);
    const number = namesakes.get(slotOf(section)) ?? 0;
    namesakes.set(slotOf(section), number + 1);
    const shares = section.covers.some((ref) => covered.has(ref));
    for (const ref of section.covers) covered.add(ref);
    const place = { n: number || undefined, shares: shares || undefined };
    const payload = packSection(section, own, ({ key }) => homes.get(key) === section, place);
    return `${OPENING}${checksum(pageId, payload)};${payload}%%`;
  });
}

function packSection(
  section: SectionRecord,
  notes: NoteRecord[],
  isHome: (record: NoteRecord) => boolean,
  place: z.infer<typeof placeFields>,
): string {
  const [covers, alsoUses] = [section.covers, section.alsoUses].map((refs) =>
    groupBy(refs, noteKeyOf),
  );
  const fields = packFields(lineFields, {
    ...section,
    heading: section.heading || undefined,
    ...place,
  });
  const entries = notes.map((record, i) => {
    const { key, hash, context, order } = record;
    const id = pathId(record.path);
    const [own = [], used = []] = [covers, alsoUses].map((refs) =>
      refs?.get(key)?.map(passageHashOf),
    );
    const details = { ...(isHome(record) && record), key: id.startsWith(key) ? undefined : key };
    fields.push(...packFields(noteFields, details, String(i)));
    const isOrderPlain = own.map((each) => each.slice(0, ORDER_LENGTH)).join('') === order;
    return [
      id + (hash || '-') + (context || '-') + own.join(''),
      used.length > 0 ? `.${used.join('')}` : '',
      isHome(record) && order ? `+${isOrderPlain ? '' : order}` : '',
    ].join('');
  });

  const numbers = new Map(notes.map(({ key }, i) => [key, i.toString(36)]));
  let before: string | undefined;
  const runs = section.fingerprints.map((fingerprint) => {
    const from = flatMap(fingerprintKeys(fingerprint), (key) => numbers.get(key) ?? []).join('.');
    const opening = from === before ? '' : `${before === undefined ? '' : ','}${from}:`;
    before = from;
    return opening + fingerprintHash(fingerprint);
  });
  return [entries.join(), runs.join(''), ...fields].join(';');
}

export function readSectionLine(
  line: string,
  pageId: string,
  pathOf: (id: string) => string,
): SectionLine {
  const [, entries = '', runs = '', ...fields] = insideOf(line).split(';');
  const {
    n: number = 0,
    shares = false,
    ...rest
  } = unpackFields(lineFields, fields) ?? { heading: '' };
  const record: SectionRecord = { covers: [], alsoUses: [], fingerprints: [], ...rest };

  const notes = entries.split(',').map((entry, i): NoteRecord | undefined => {
    const [, id, hash = '', context = '', covers = '', used = '', order] = NOTE.exec(entry) ?? [];
    if (!id) return undefined;
    const extra = fields.some((field) => field.startsWith(String(i)))
      ? unpackFields(noteFields, fields, String(i))
      : undefined;
    const key = extra?.key ?? id.slice(0, KEY_LENGTH);
    const own = chunks(covers, PASSAGE_HASH_LENGTH);
    for (const each of own) record.covers.push(key + each);
    for (const each of chunks(used, PASSAGE_HASH_LENGTH)) record.alsoUses.push(key + each);
    return {
      key,
      path: pathOf(id),
      hash: hash.replace('-', ''),
      context: context.replace('-', ''),
      order: order === '' ? own.map((each) => each.slice(0, ORDER_LENGTH)).join('') : (order ?? ''),
      ...extra,
    };
  });
  for (const run of runs.split(',')) {
    const [from = '', hashes = ''] = run.split(':');
    const keys = from
      .split('.')
      .map((n) => notes[parseInt(n, 36)]?.key ?? '')
      .join('');
    for (const each of chunks(hashes, PIECE_HASH_LENGTH)) record.fingerprints.push(keys + each);
  }
  return {
    record,
    notes: notes.filter((note) => note !== undefined),
    slot: slotOf(record) + String(number),
    sharesPassages: shares,
    isIntact: isIntactLine(line, pageId),
  };
}

/** Whether a section's line is as we wrote it for this page. */
export function isIntactLine(line: string, pageId: string): boolean {
  const inner = insideOf(line);
  const [stated = ''] = inner.split(';', 1);
  return stated === checksum(pageId, inner.slice(stated.length + 1));
}

function insideOf(line: string): string {
  return line.trimEnd().replace(/^%*wiki:|%+$/g, '');
}

/** One record for each note, sorted by path. Where the lines disagree, the page is behind it. */
export function joinRecords(all: NoteRecord[]): NoteRecord[] {
  const records = [...groupBy(all, (record) => record.key).values()].flatMap((own) => {
    const record = own.find(({ order }) => order) ?? own[0];
    const agreed = (field: 'hash' | 'context') =>
      own.every((other) => other[field] === record?.[field]) ? (record?.[field] ?? '') : '';
    return record ? { ...record, hash: agreed('hash'), context: agreed('context') } : [];
  });
  return records.sort((a, b) => compareText(a.path, b.path));
}

/** The lines in groups, each of which describes one section: as one device wrote it, or several. */
export function versionsOf(lines: SectionLine[]): SectionLine[][] {
  const groups: SectionLine[][] = [];
  const byTrait = new Map<string, SectionLine[]>();
  for (const line of lines) {
    const traits = [line.slot, ...(line.sharesPassages ? [] : line.record.covers)];
    const known = traits.find((trait) => byTrait.has(trait));
    const group = byTrait.get(known ?? '') ?? [];
    if (group.push(line) === 1) groups.push(group);
    for (const trait of traits) byTrait.set(trait, group);
  }
  return groups;
}

function slotOf({ role, heading }: SectionRecord): string {
  return `${role ?? ''}\n${heading}\n`;
}

/** With the page's id in it, a line that a note quotes from another page is never taken for ours. */
function checksum(pageId: string, payload: string): string {
  return hash(pageId + payload, CHECKSUM_LENGTH);
}
