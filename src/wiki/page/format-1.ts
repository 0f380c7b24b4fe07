// The first release's pages: one line of state in base64, and pieces that end with their line.

import * as z from 'zod/mini';
import { CONTEXT_LENGTH, NOTE_HASH_LENGTH, PASSAGE_HASH_LENGTH } from '../../sources/note';
import { FORMAT_1_END } from '../../text/sentences';
import { hash } from '../../util/hash';
import { parseJson } from '../../util/json';
import { applyEdits } from '../../util/strings';
import { noteFields, pageFields, sectionFields } from './fields';
import { locateSections } from './locate';
import { MARK_RUN } from './normal-form';
import { type Piece, pieceEnds, type PieceRules, splitPieces } from './pieces';
import { matchPieces, type Section } from './section';
import {
  chunks,
  fingerprintHash,
  fingerprintKeys,
  type PageState,
  PIECE_HASH_LENGTH,
  type SectionRecord,
} from './state';

/** Its hashes are longer, and start with today's. */
const [STORED_PASSAGE_LENGTH, STORED_PIECE_LENGTH] = [8, 5];

const text = z.string();
const { assignedPath, listed, linkTargets, ...common } = pageFields.shape;
const storedState = z.object({
  ...common,
  home: assignedPath,
  roster: listed,
  subjects: linkTargets,
  notes: z.array(
    z.extend(noteFields, { key: text, path: text, hash: text, context: text, order: text }),
  ),
  sections: z.array(z.extend(sectionFields, { covers: text, echoes: text, marks: text })),
});

/** Undefined if the line was altered. */
export function readFormat1(checksum: string, payload: string): PageState | undefined {
  if (checksum !== hash(payload, 6) || !/^[a-z\d+/]*=*$/i.test(payload)) return undefined;
  const stored = storedState.safeParse(parseJson(atob(payload))).data;
  if (!stored) return undefined;
  const { home, roster, subjects, ...state } = stored;
  const notes = state.notes.map((note) => ({
    ...note,
    hash: note.hash.slice(0, NOTE_HASH_LENGTH),
    context: note.context.slice(0, CONTEXT_LENGTH),
    links:
      note.links &&
      Object.fromEntries(
        Object.entries(note.links).map(([from, to]) => [from.slice(0, PASSAGE_HASH_LENGTH), to]),
      ),
  }));
  const sections = state.sections.map(({ covers, echoes, marks, ...rest }) => ({
    ...rest,
    covers: unpackRuns(covers, STORED_PASSAGE_LENGTH, PASSAGE_HASH_LENGTH),
    alsoUses: unpackRuns(echoes, STORED_PASSAGE_LENGTH, PASSAGE_HASH_LENGTH),
    fingerprints: unpackRuns(marks, STORED_PIECE_LENGTH, PIECE_HASH_LENGTH),
  }));
  return { ...state, notes, sections, assignedPath: home, listed: roster, linkTargets: subjects };
}

/** Runs of `keys:hashhash…`. */
function unpackRuns(runs: string, stored: number, kept: number): string[] {
  return runs.split(' ').flatMap((run) => {
    const [keys = '', hashes = ''] = run.split(':');
    return chunks(hashes, stored).map((item) => keys + item.slice(0, kept));
  });
}

const FORMAT_1_PIECES: PieceRules = {
  isWhole: (line) => /^(?:#{1,6} |\||\[!)/.test(line),
  joinsLines: false,
  ends: pieceEnds(FORMAT_1_END),
  hash(piece) {
    const plain = piece
      .replace(/!?\[\[[^[\]]*\]\]/g, '[[]]')
      .replace(/!?\[[^[\]]*\]\((?![a-z]+:)[^()\n]*\)/gi, '[[]]');
    const row = piece.startsWith('|') ? plain.replace(/\s+/g, '').replace(/-+/g, '-') : plain;
    return hash(row, PIECE_HASH_LENGTH);
  },
};

/** What formatters do to a sentence, in reverse. */
const UNFORMAT = [
  (text: string) => text.replace(/\n[ \t>]*/g, ' '),
  (text: string) => text.replace(/(^|[^\w`])_(?=\S)([^_\n]+)_(?![\w`])/g, '$1*$2*'),
  (text: string) => text.replace(/[“”]/g, '"').replace(/[‘’]/g, "'").replaceAll('…', '...'),
];

/** The sections of a page's body, with today's fingerprints. */
export function format1Sections(body: string, records: SectionRecord[]): Section[] {
  const written = new Set(records.flatMap((record) => record.fingerprints.map(fingerprintHash)));
  const isWritten = (piece: string) => written.has(FORMAT_1_PIECES.hash(piece));
  // Its hashes are of the exact text, so a sentence is put back as it was where that makes it fit.
  const edits = splitPieces(body).flatMap(({ text, from }) => {
    if (isWritten(text)) return [];
    const forms = UNFORMAT.reduce((all, undo) => [...all, ...all.map(undo)], [text]);
    const original = forms.find(isWritten);
    return original ? { from, to: from + text.length, text: original } : [];
  });
  const restored = applyEdits(body, edits);
  return locateSections(restored, records, splitPieces(restored, FORMAT_1_PIECES)).map(
    migrateSection,
  );
}

/**
 * The section with today's fingerprints. A piece that the user changed or deleted cannot be hashed
 * anew, and keeps its old one; see `formerHashes`.
 */
function migrateSection(section: Section): Section {
  const old = matchPieces(section, splitPieces(section.text, FORMAT_1_PIECES));
  const fingerprints: string[] = [];
  let [next, recorded] = [0, 0];
  const catchUp = (place: number) => {
    while (recorded < place) fingerprints.push(section.fingerprints[recorded++] ?? '');
  };
  const endOf = (piece: Piece) => piece.from + piece.text.length;
  for (const piece of splitPieces(section.text)) {
    while (old[next] && endOf(old[next]?.piece ?? piece) <= piece.from) next++;
    let last = next;
    while ((old[last + 1]?.piece.from ?? Infinity) < endOf(piece)) last++;
    const parts = old.slice(next, last + 1);
    const [first, final] = [parts[0]?.place, parts.at(-1)?.place];
    if (first === undefined || final === undefined || parts.some((part) => !part.fingerprint))
      continue;
    catchUp(first);
    recorded = final + 1;
    const keys = new Set(parts.flatMap(({ fingerprint = '' }) => fingerprintKeys(fingerprint)));
    fingerprints.push([...keys].join('') + piece.hash);
  }
  catchUp(section.fingerprints.length);
  return { ...section, fingerprints };
}

const FINAL_MARKS = new RegExp(`${MARK_RUN}$`);

/** For each piece, the hashes that it may have had then, when every statement had its own marks. */
export function formerHashes(pieces: Piece[]): string[][] {
  let marks = '';
  return pieces
    .toReversed()
    .map(({ text }) => {
      marks = FINAL_MARKS.exec(text.slice(-200))?.[0] ?? marks;
      const bare = text.endsWith(marks) ? text.slice(0, text.length - marks.length) : text;
      return [bare, bare + marks].map((form) => FORMAT_1_PIECES.hash(form));
    })
    .reverse();
}
