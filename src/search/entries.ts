import type { Snapshot } from '../compile/snapshot';
import type { Clock } from '../host';
import type { Note } from '../sources/note';
import { mapInSlices } from '../util/scheduler';
import { hasTrait } from '../wiki/kinds';
import { attribute } from '../wiki/page/attribution';
import { openPage } from '../wiki/page/page';

/** What is searched of one note. */
export interface SearchEntry {
  note: Note;
  /** The path of a page that has the note. A topic page goes before a merged one. */
  page?: string;
  /** The statements that cite it in topic pages, often in other words than its own. */
  pageText: string;
}

const FOOTNOTES_AND_LINK_TARGETS = /\[\^[\w-]+\]|\[\[[^[\]|]*\|/g;

/** The notes in scope, by path. */
export async function searchEntries(
  snapshot: Snapshot,
  clock: Clock,
): Promise<Map<string, SearchEntry>> {
  const { rooms, wiki } = snapshot;
  const files = rooms.flatMap((room) => room.notes);
  const parsed = await mapInSlices(files, clock, (file) => file.parse());
  const entries = new Map<string, SearchEntry>(
    parsed.map((note) => [note.path, { note, pageText: '' }]),
  );

  const pages = [...wiki.pagesThat('isWritten'), ...wiki.pagesThat('copiesNotes')];
  await mapInSlices(pages, clock, (stored) => {
    const { title, notes } = stored.state;
    const byKey = new Map(notes.map(({ key, path }) => [key, entries.get(snapshot.pathNow(path))]));
    for (const entry of byKey.values()) if (entry) entry.page ??= stored.path;
    if (hasTrait(stored.state, 'copiesNotes')) return;

    for (const entry of byKey.values()) if (entry) entry.pageText += `${title}\n`;
    for (const { text, keys } of attribute(openPage(stored))) {
      // A statement with several sources would give each the others' words, opted out or not.
      const entry = keys.length === 1 ? byKey.get(keys.join()) : undefined;
      if (entry) entry.pageText += `${text.replace(FOOTNOTES_AND_LINK_TARGETS, ' ')}\n`;
    }
  });
  return entries;
}
