import { type Note, sourcesOf } from '../../sources/note';
import { groupBy } from '../../util/lists';
import { describeNote } from '../../wiki/compose/compose';
import { mergedTitle } from '../../wiki/compose/merged-page';
import { footnoteId, footnoteText, isPlainFootnote } from '../../wiki/page/footnotes';
import { commonTags, type Page, type StoredPage } from '../../wiki/page/page';
import {
  chunks,
  noteKeyOf,
  linkedPaths,
  type NoteRecord,
  ORDER_LENGTH,
} from '../../wiki/page/state';
import type { Snapshot } from '../snapshot';
import { compareLinks, relink } from './relink';
import { removeNotes } from './remove-notes';

/** Whether anything that a page was built from has changed. This needs no parsing. */
export function isOutdated(
  page: StoredPage,
  room: string | undefined,
  snapshot: Snapshot,
): boolean {
  const { state } = page;
  const tags = snapshot.settings.pageTags ? commonTags(state) : undefined;
  const misplaced =
    room !== undefined && (room !== state.room || snapshot.wiki.mustMove(page, room));
  return (
    misplaced ||
    tags?.join() !== state.tags?.join() ||
    state.notes.some((record) => {
      const now = snapshot.statusOf(record, room);
      if (now === 'frozen') return false;
      if (now === 'gone' || now.path !== record.path) return true;
      return (
        now.hash !== record.hash || linkedPaths(record).some((p) => !snapshot.vault.paths.has(p))
      );
    })
  );
}

/**
 * Does for a page all that needs no model: it follows renamed notes, files and rooms, loses the
 * text of notes that are gone, and marks the sections that changed in ways their hashes do not show.
 * Answers with its notes by key, leaving out the frozen ones.
 */
export async function follow(
  page: Page,
  room: string | undefined,
  snapshot: Snapshot,
): Promise<Map<string, Note>> {
  const notes = new Map<string, Note>();
  const gone = new Set<string>();
  const moves = new Map<string, string>();
  const changedNotes = new Set<string>();
  const changedPassages = new Set<string>();
  const displaced = new Set<string>();
  for (const record of page.state.notes) {
    const file = snapshot.statusOf(record, room);
    if (file === 'gone') gone.add(record.key);
    if (typeof file === 'string') continue;
    const note = file.parse();
    if (note.context !== record.context) changedNotes.add(record.key);
    for (const hash of compareLinks(record, note, moves, snapshot))
      changedPassages.add(record.key + hash);
    for (const hash of reordered(record, note)) displaced.add(record.key + hash);
    Object.assign(record, describeNote(note));
    notes.set(record.key, note);
    await snapshot.clock.yieldToUi();
  }

  removeNotes(page, gone, snapshot);
  for (const section of page.sections) {
    const refs = [...section.covers, ...section.alsoUses];
    const changed = (ref: string) =>
      changedNotes.has(noteKeyOf(ref)) || changedPassages.has(ref) || displaced.has(ref);
    if (refs.some(changed)) section.stale = true;
    // Like a new passage, it goes to the section of the one that it now follows.
    section.covers = section.covers.filter((ref) => !displaced.has(ref));
  }
  await relink(page, snapshot, moves);
  for (const [key, note] of notes) {
    for (const source of page.footnotes.size > 0 ? sourcesOf(note) : []) {
      const id = footnoteId(key, source);
      if (isPlainFootnote(page.footnotes.get(id) ?? ''))
        page.footnotes.set(id, footnoteText(source));
    }
  }
  if (room !== undefined) moveToRoom(page, room, snapshot);
  return notes;
}

/** The hashes of the passages that follow another than they did. Order can be meaning, as in steps. */
function reordered(record: NoteRecord, note: Note): string[] {
  const before = chunks(record.order, ORDER_LENGTH);
  const was = groupBy(before, (start) => start);
  const now = groupBy(note.passages, ({ hash }) => hash.slice(0, ORDER_LENGTH));
  const survives = (start: string) => was.get(start)?.length === 1 && now.get(start)?.length === 1;
  const order = before.filter(survives);
  const previous = new Map(order.map((start, i) => [start, order[i - 1]]));
  return [...now.keys()]
    .filter(survives)
    .filter((start, i, all) => previous.get(start) !== all[i - 1])
    .flatMap((start) => now.get(start)?.[0]?.hash ?? []);
}

function moveToRoom(page: Page, room: string, { wiki }: Snapshot): void {
  const { state } = page;
  const renamed = state.kind === 'merged' && room !== state.room;
  if (renamed) state.title = mergedTitle(room);
  if (wiki.mustMove(page, room)) wiki.move(page, room, renamed ? state.title : undefined);
  state.room = room;
}
