import type { Snapshot } from '../compile/snapshot';
import type { Note } from '../sources/note';
import { attribute } from '../wiki/page/attribution';
import { openPage } from '../wiki/page/page';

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
export async function entriesOf(snapshot: Snapshot): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  for (const file of snapshot.rooms.flatMap((room) => room.notes)) {
    entries.set(file.path, { note: file.parse(), wiki: '' });
    await snapshot.clock.yieldToUi();
  }

  for (const stored of [...snapshot.wiki.ofKind('topic'), ...snapshot.wiki.ofKind('merged')]) {
    const { kind, title, notes } = stored.state;
    const byKey = new Map(notes.map(({ key, path }) => [key, entries.get(snapshot.pathNow(path))]));
    for (const entry of byKey.values()) if (entry) entry.page ??= stored.path;
    if (kind === 'merged') continue;

    for (const entry of byKey.values()) if (entry) entry.wiki += `${title}\n`;
    for (const { text, keys } of attribute(openPage(stored))) {
      // A statement with several sources would lend each the others' words, opted out or not.
      const entry = keys.length === 1 ? byKey.get(keys.join()) : undefined;
      if (entry) entry.wiki += `${text.replace(MARKS_AND_TARGETS, ' ')}\n`;
    }
    await snapshot.clock.yieldToUi();
  }
  return entries;
}
