import type { Note } from '../../notes/note';
import { attribute } from '../../wiki/page/attribution';
import { openPage } from '../../wiki/page/page';
import type { Survey } from '../compare/survey';

/** What is searched of one note. */
export interface Entry {
  note: Note;
  /** The path of a page that has the note. A topic page goes before a merged one. */
  page?: string;
  /** What its topic pages say on its authority, often in other words than its own. */
  wiki: string;
}

const MARKS_AND_TARGETS = /\[\^[\w-]+\]|\[\[[^[\]|]*\|/g;

/** The notes in scope, by path. */
export async function entriesOf(survey: Survey): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  for (const file of survey.rooms.flatMap((room) => room.notes)) {
    entries.set(file.path, { note: file.parse(), wiki: '' });
    await survey.clock.breathe();
  }

  for (const stored of [...survey.wiki.ofKind('topic'), ...survey.wiki.ofKind('merged')]) {
    const { kind, title, notes } = stored.state;
    const byKey = new Map(notes.map(({ key, path }) => [key, entries.get(survey.pathNow(path))]));
    for (const entry of byKey.values()) if (entry) entry.page ??= stored.path;
    if (kind === 'merged') continue;

    for (const entry of byKey.values()) if (entry) entry.wiki += `${title}\n`;
    for (const { text, keys } of attribute(openPage(stored))) {
      // A statement with several sources would lend each the others' words, opted out or not.
      const entry = keys.length === 1 ? byKey.get(keys.join()) : undefined;
      if (entry) entry.wiki += `${text.replace(MARKS_AND_TARGETS, ' ')}\n`;
    }
    await survey.clock.breathe();
  }
  return entries;
}
