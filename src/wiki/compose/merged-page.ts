import type { Clock } from '../../host';
import { wikilink } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import type { Note, Passage } from '../../sources/note';
import { regenerate } from '../edits/regenerate';
import { shortRoomName } from '../names';
import { dateAfter } from '../page/footnotes';
import type { Page } from '../page/page';
import { keysIn, plainSection, createSection, type Section } from '../page/section';
import { renderCopy } from '../render/render';
import { noteKeys } from './compose';

/** Obsidian grows slow on a longer page, so further notes are only listed. */
const MAX_LENGTH = 1_000_000;
const INTRO =
  '> [!info] Merged without a model\n> These notes are copied as they are. A build with a working model turns them into topic pages.';
const LISTED = 'Further notes';

export function mergedTitle(room: string): string {
  return `${plainLine(shortRoomName(room))} (merged)`;
}

/** Fills a room's merged page with a copy of the waiting passages. `kept` sections stay as they are. */
export async function fillMergedPage(
  page: Page,
  waiting: { note: Note; passages: Passage[] }[],
  kept: Section[],
  clock: Clock,
): Promise<void> {
  const keyFor = noteKeys(page);
  const sections = [...kept];
  let length = 0;
  for (const { note, passages } of waiting) {
    const key = keyFor(note);
    const title = plainLine(note.title);
    const link = wikilink(note.path, { label: title });
    if (length > MAX_LENGTH) {
      const heading = sections.at(-1)?.covers.length ? `## ${LISTED}\n\n` : '';
      sections.push(createSection([{ text: `${heading}- ${link}`, notes: [key] }]));
      continue;
    }
    const text = `## ${title}\n\nFrom ${link}${dateAfter(title, note)}\n\n${renderCopy(note, passages)}`;
    const covers = passages.map((passage) => key + passage.hash);
    sections.push(createSection([{ text, notes: [key] }], { heading: title, covers }));
    length += text.length;
    await clock.yieldToUi();
  }
  const intro = sections.length > 0 ? [plainSection(INTRO, { role: 'intro' })] : [];
  regenerate(page, [...intro, ...sections], (section) => [...keysIn(section)].join());
}
