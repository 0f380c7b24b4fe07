import { wikilink } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { sayIn } from '../../messages/message';
import type { Note, Passage } from '../../sources/note';
import { sum } from '../../util/lists';
import { regenerate } from '../edits/regenerate';
import { FIXED_NAMES, shortRoomName } from '../names';
import { dateAfter } from '../page/footnotes';
import type { Page } from '../page/page';
import { createSection, keysIn, plainSection, type Section } from '../page/section';
import type { Span } from '../render/draft';
import { renderCopy } from '../render/render';
import { noteKeys } from './compose';

/** Obsidian grows slow on a longer page, so further notes are only listed. */
const MAX_LENGTH = 1_000_000;
/** Nor is a note copied that would take the page past what Obsidian Sync carries, 5 MB. */
const MAX_COPY_LENGTH = 3_000_000;

export function mergedTitle(room: string): string {
  return FIXED_NAMES.merged(plainLine(shortRoomName(room)));
}

/** A section for each note, with a copy of these passages. The notes are recorded on the page. */
export function* copiedSections(
  page: Page,
  notes: { note: Note; passages: Passage[] }[],
): Generator<Section> {
  const { language } = page.state;
  const keyFor = noteKeys(page);
  let length = 0;
  const listed: Span[] = [];
  for (const { note, passages } of notes) {
    const key = keyFor(note);
    const title = plainLine(note.title);
    const link = wikilink(note.path, { label: title });
    if (length > MAX_LENGTH || sum(passages, ({ text }) => text.length) > MAX_COPY_LENGTH) {
      listed.push({ text: `- ${link}`, notes: [key] });
      continue;
    }
    const origin = sayIn(language, 'copied-from', { link }) + dateAfter(title, note);
    const text = `## ${title}\n\n${origin}\n\n${renderCopy(note, passages)}`;
    const covers = passages.map((passage) => key + passage.hash);
    yield createSection([{ text, notes: [key] }], { heading: title, covers });
    length += text.length;
  }
  for (const [i, span] of listed.entries()) {
    const heading = i === 0 ? `## ${sayIn(language, 'heading-further')}\n\n` : '';
    yield createSection([{ ...span, text: heading + span.text }]);
  }
}

/** Makes these a merged page's sections, around the user's edits. */
export function fillMergedPage(page: Page, sections: Section[]): void {
  const { language } = page.state;
  const [title, text] = [sayIn(language, 'callout-merged'), sayIn(language, 'callout-merged-text')];
  const intro = plainSection(`> [!info] ${title}\n> ${text}`, { role: 'intro' });
  const all = sections.length > 0 ? [intro, ...sections] : [];
  regenerate(page, all, (section) => [...keysIn(section)].join());
}
