import { isExhibit, type Note, type Source, sourcesOf } from '../../sources/note';
import { groupBy, chunkByWeight, sum } from '../../util/lists';
import { requestText } from '../request/write-request';

/** A note over this many characters may be on many subjects, and is placed heading by heading. */
export const LONG_NOTE = 6000;
/** How many characters of a long note count as one note when pages are sized. */
const NOTE_LENGTH = 2000;
const MAX_ITEM_LENGTH = 24_000;
const DIGEST_LENGTH = 220;
const DIGEST_HEADINGS = 6;
const TEXT_LENGTH = 3000;

/** What the plan places: a note, or one part of a long one. */
export interface PlanItem {
  sources: Source[];
  path: string;
  name: string;
  digest: string;
  /** Enough of its text to compare it with others. */
  text: string;
  /** Its size, in ordinary notes. */
  weight: number;
}

export function requestLength(sources: Source[]): number {
  return sum(sources, ({ passage }) => requestText(passage).length);
}

export function planItemsOf(note: Note): PlanItem[] {
  const sources = sourcesOf(note);
  if (requestLength(sources) <= LONG_NOTE) return [item(note, note.title, sources)];
  return [...groupBy(sources, ({ passage }) => passage.headings[0])].flatMap(([heading, under]) =>
    chunkByWeight(under, MAX_ITEM_LENGTH, (source) => requestLength([source])).map((run) =>
      item(note, heading ? `${note.title} › ${heading}` : note.title, run),
    ),
  );
}

function item(note: Note, name: string, sources: Source[]): PlanItem {
  const passages = sources.map(({ passage }) => passage);
  const prose = passages.filter((passage) => !isExhibit(passage));
  const opening = (prose.length > 0 ? prose : passages)
    .slice(0, 8)
    .map((passage) => requestText(passage).replace(/\]\(https?:[^()\s]*\)/g, ']'))
    .join(' ');
  const headings = [...new Set(passages.flatMap((passage) => passage.headings))];
  const outline = headings.slice(0, DIGEST_HEADINGS).join(' | ');
  const tags = note.tags.slice(0, DIGEST_HEADINGS).join(' ');
  const body = passages.map((passage) => passage.text.slice(0, TEXT_LENGTH)).join('\n');
  return {
    sources,
    path: note.path,
    name: clip(name),
    digest: [tags && `Tags: ${tags}.`, outline && `Headings: ${clip(outline)}.`, clip(opening)]
      .filter(Boolean)
      .join(' '),
    // The name says most about the subject, so it counts twice.
    text: `${name}\n${name}\n${tags}\n${body.slice(0, TEXT_LENGTH)}`,
    weight: Math.max(1, Math.floor(requestLength(sources) / NOTE_LENGTH)),
  };
}

function clip(text: string): string {
  const line = text.slice(0, DIGEST_LENGTH * 2).replace(/\s+/g, ' ');
  if (line.length <= DIGEST_LENGTH) return line;
  return `${line.slice(0, DIGEST_LENGTH).replace(/ \S{0,20}$|[\uD800-\uDBFF]$/, '')}…`;
}
