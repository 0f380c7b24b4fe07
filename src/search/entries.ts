import { offerOf } from '../compile/plan/offers';
import { refsCovered, sourcesByRef } from '../compile/read/refs';
import type { Snapshot } from '../compile/read/snapshot';
import type { Clock } from '../host';
import type { Note, Passage, Source } from '../sources/note';
import { readProperties } from '../sources/properties';
import { groupBy } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { hasTrait } from '../wiki/kinds';
import { attribute } from '../wiki/page/attribution';
import { openPage, type StoredPage } from '../wiki/page/page';

/** What is searched of one note. */
export interface SearchEntry {
  note: Note;
  /** Its properties and aliases. They are searched here, and sent only if they are read as text. */
  properties: string;
  /** The path of a page that has the note. A written page goes before a merged one. */
  page?: string;
  /** The statements that cite it in written pages, often in other words than its own. */
  pageText: string;
}

/** A subject that the wiki has a page for, with the pages split off from that. */
export interface WikiSubject {
  title: string;
  /** Paths of the notes that the title comes from. */
  notes: string[];
  sources: Source[];
}

/** The notes in scope, and what the wiki knows of their passages. */
export interface Library {
  /** By path. */
  entries: Map<string, SearchEntry>;
  subjects: WikiSubject[];
  /** For each passage on a written page: all that stand under the same heading there. */
  sections: Map<Passage, Source[]>;
}

const FOOTNOTES_AND_LINK_TARGETS = /\[\^[\w-]+\]|\[\[[^[\]|]*\|/g;

export async function readLibrary(snapshot: Snapshot, clock: Clock): Promise<Library> {
  const { rooms, wiki } = snapshot;
  const files = rooms.flatMap((room) => room.notes);
  const entries = new Map(
    await mapInSlices(files, clock, async (file): Promise<[string, SearchEntry]> => {
      await file.prepare?.();
      const properties = [...readProperties(file.text).properties].flat(2).join('\n');
      return [file.path, { note: file.parse(), properties, pageText: '' }];
    }),
  );

  const subjects = new Map<string, WikiSubject>();
  const sections = new Map<Passage, Source[]>();
  const pages = [...wiki.pagesThat('isWritten'), ...wiki.pagesThat('copiesNotes')];
  await mapInSlices(pages, clock, (stored) => {
    const { title, notes, isSubject, partOf = stored.id } = stored.state;
    const byKey = new Map(notes.map(({ key, path }) => [key, entries.get(snapshot.pathNow(path))]));
    for (const entry of byKey.values()) if (entry) entry.page ??= stored.path;
    if (hasTrait(stored.state, 'copiesNotes')) return;

    for (const entry of byKey.values()) if (entry) entry.pageText += `${title}\n`;
    for (const { text, keys } of attribute(openPage(stored))) {
      // A statement with several sources would give each the others' words, opted out or not.
      const entry = keys.length === 1 ? byKey.get(keys.join()) : undefined;
      if (entry) entry.pageText += `${text.replace(FOOTNOTES_AND_LINK_TARGETS, ' ')}\n`;
    }

    const byHeading = sourcesByHeading(stored, byKey);
    for (const under of byHeading) for (const { passage } of under) sections.set(passage, under);
    const offer = isSubject && offerOf(wiki.pages.get(partOf) ?? stored, snapshot);
    if (!offer) return;
    const sources = [...(subjects.get(partOf)?.sources ?? []), ...byHeading.flat()];
    subjects.set(partOf, { title: offer.title, notes: offer.notes, sources });
  });
  return { entries, subjects: [...subjects.values()], sections };
}

function sourcesByHeading(
  { state }: StoredPage,
  byKey: Map<string, SearchEntry | undefined>,
): Source[][] {
  const byRef = sourcesByRef([...byKey].map(([key, entry]) => [key, entry?.note]));
  return [...groupBy(state.sections, ({ heading }) => heading).values()].map((under) =>
    refsCovered(under).flatMap((ref) => byRef.get(ref) ?? []),
  );
}
