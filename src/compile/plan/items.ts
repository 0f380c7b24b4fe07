import {
  isExhibit,
  type Note,
  type NoteSources,
  type Passage,
  type Source,
} from '../../sources/note';
import { isNamedByDate } from '../../sources/note-date';
import { termsOf } from '../../text/terms';
import { chunkByWeight, distinct, groupBy } from '../../util/lists';
import { clip } from '../../util/strings';
import { escapeForRequest } from '../request/escape';
import { LONG_NOTE, requestLength, wordsIn } from '../request/size';
import { requestText } from '../request/write-request';

/** How many words of a long note count as one note when pages are sized. */
const NOTE_WORDS = 120;
const MAX_ITEM_LENGTH = 24_000;
const DIGEST_LENGTH = 220;
const DIGEST_HEADINGS = 6;
const PASSAGE_LENGTH = 320;
const TEXT_LENGTH = 3000;

/** What the plan places: a note, or one part of a long one. */
export interface PlanItem {
  sources: Source[];
  note: Note;
  name: string;
  /** Whether it may be on several things, and so is shown and placed passage by passage. */
  isMixed: boolean;
  /** What the model sees of it. */
  shown: string;
  /** Enough of its text to compare it with others. */
  text: string;
  /** Its size, in ordinary notes. */
  weight: number;
}

/** For a note's unplaced passages. `subjects` counts the known ones that it names. */
export function planItemsOf({ note, sources }: NoteSources, subjects: () => number): PlanItem[] {
  const isLong = requestLength(sources) > LONG_NOTE;
  const isMixed =
    isNamedByDate(note.path) ||
    (!isLong && (sources.length < note.passages.length || mayBeMixed(note, subjects)));
  if (!isLong) return [item(note, note.title, sources, isMixed)];
  return [...groupBy(sources, ({ passage }) => passage.headings[0])].flatMap(([heading, under]) =>
    chunkByWeight(under, isMixed ? LONG_NOTE : MAX_ITEM_LENGTH, (source) =>
      requestLength([source]),
    ).map((run) => item(note, heading ? `${note.title} › ${heading}` : note.title, run, isMixed)),
  );
}

/** A scratch note's title says nothing of its text, and notes on one thing name few others. */
function mayBeMixed({ title, passages }: Note, subjects: () => number): boolean {
  if (passages.length < 2) return false;
  const titleTerms = termsOf(title);
  const isOnTitle = passages.some(({ text }) =>
    termsOf(text).some((term) => titleTerms.includes(term)),
  );
  return !isOnTitle || subjects() > 1;
}

function item(note: Note, name: string, sources: Source[], isMixed: boolean): PlanItem {
  const passages = sources.map(({ passage }) => passage);
  const tags = note.tags.slice(0, DIGEST_HEADINGS).join(' ');
  const body = passages.map((passage) => passage.text.slice(0, TEXT_LENGTH)).join('\n');
  // The name says most about the subject, so it counts twice.
  const text = `${name}\n${name}\n${tags}\n${body.slice(0, TEXT_LENGTH)}`;
  return {
    sources,
    note,
    name: clip(name, DIGEST_LENGTH),
    isMixed,
    shown: isMixed ? numbered(passages) : escapeForRequest(digest(passages, tags)),
    text,
    weight: Math.max(1, wordsIn(sources) / NOTE_WORDS),
  };
}

function numbered(passages: Passage[]): string {
  const lines = passages.flatMap((passage, i) => {
    const under = passage.headings.join(' > ');
    const isNewHeading = under !== (passages[i - 1]?.headings.join(' > ') ?? '');
    const line = `(${i + 1}) ${clip(withoutAddresses(passage), PASSAGE_LENGTH)}`;
    return isNewHeading
      ? [`<under>${escapeForRequest(clip(under, DIGEST_LENGTH))}</under>`, line]
      : line;
  });
  return `\n${lines.join('\n')}\n`;
}

function digest(passages: Passage[], tags: string): string {
  const prose = passages.filter((passage) => !isExhibit(passage));
  const opening = (prose.length > 0 ? prose : passages).slice(0, 8).map(withoutAddresses).join(' ');
  const headings = distinct(passages.flatMap((passage) => passage.headings));
  const outline = headings.slice(0, DIGEST_HEADINGS).join(' | ');
  return [
    tags && `Tags: ${tags}.`,
    outline && `Headings: ${clip(outline, DIGEST_LENGTH)}.`,
    clip(opening, DIGEST_LENGTH),
  ]
    .filter(Boolean)
    .join(' ');
}

function withoutAddresses(passage: Passage): string {
  return requestText(passage)
    .replace(/\]\(https?:[^()\s]*\)/g, ']')
    .replace(/\[\[[^[\]|]*\|/g, '[[');
}
