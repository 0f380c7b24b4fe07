import { type LinkRef, mapLinks } from '../notes/links';
import { type Note, sourcesOf } from '../notes/note';
import { describeNote } from '../wiki/compose';
import { footnoteId, footnoteText, isPlainFootnote } from '../wiki/footnotes';
import { mergedTitle } from '../wiki/merged';
import { baseName } from '../wiki/names';
import { commonTags, type Page, type StoredPage } from '../wiki/page';
import { scrubPage } from '../wiki/scrub';
import { keyOf, linkedPaths, type NoteRecord } from '../wiki/state';
import type { Survey } from './survey';

/** Whether anything that a page was built from has changed. This needs no parsing. */
export function lags(page: StoredPage, room: string | undefined, survey: Survey): boolean {
  const { state } = page;
  const tags = survey.settings.pageTags ? commonTags(state) : undefined;
  const misplaced = room !== undefined && (room !== state.room || survey.wiki.mustMove(page, room));
  return (
    misplaced ||
    tags?.join() !== state.tags?.join() ||
    state.notes.some((record) => {
      const now = survey.fate(record, room);
      if (now === 'frozen') return false;
      if (now === 'gone' || now.path !== record.path) return true;
      return (
        now.hash !== record.hash || linkedPaths(record).some((p) => !survey.vault.paths.has(p))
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
  survey: Survey,
): Promise<Map<string, Note>> {
  const notes = new Map<string, Note>();
  const gone = new Set<string>();
  const moves = new Map<string, string>();
  const changedNotes = new Set<string>();
  const changedPassages = new Set<string>();
  for (const record of page.state.notes) {
    const file = survey.fate(record, room);
    if (file === 'gone') gone.add(record.key);
    if (typeof file === 'string') continue;
    const note = file.parse();
    if (note.context !== record.context) changedNotes.add(record.key);
    for (const hash of compareLinks(record, note, moves, survey))
      changedPassages.add(record.key + hash);
    Object.assign(record, describeNote(note));
    notes.set(record.key, note);
    await survey.clock.breathe();
  }

  scrubPage(page, gone);
  for (const section of page.sections) {
    const refs = [...section.covers, ...section.echoes];
    if (refs.some((ref) => changedNotes.has(keyOf(ref)) || changedPassages.has(ref))) {
      section.stale = true;
    }
  }
  await relink(page, survey, moves);
  for (const [key, note] of notes) {
    for (const source of page.footnotes.size > 0 ? sourcesOf(note) : []) {
      const id = footnoteId(key, source);
      if (isPlainFootnote(page.footnotes.get(id) ?? ''))
        page.footnotes.set(id, footnoteText(source));
    }
  }
  if (room !== undefined) moveToRoom(page, room, survey);
  return notes;
}

/**
 * Passage hashes ignore link targets. A link whose file is gone is added to `moves`, which is free;
 * one that was pointed elsewhere is an edit, and its passage's hash is returned.
 */
function compareLinks(
  record: NoteRecord,
  note: Note,
  moves: Map<string, string>,
  survey: Survey,
): string[] {
  return note.passages.flatMap(({ hash, links }) =>
    links.flatMap(({ target, path }, i) => {
      const was = record.links?.[hash]?.[i];
      if (was === undefined || was === path || was === `?${target}`) return [];
      if (was.startsWith('?') || survey.vault.paths.has(was)) return hash;
      moves.set(was, path ?? survey.renames.get(was) ?? target);
      return [];
    }),
  );
}

/** Points links at renamed files, and turns embeds of opted-out notes into links. */
export async function relink(
  page: Page,
  { renames, vault, clock }: Survey,
  moves = new Map<string, string>(),
): Promise<void> {
  const follow = (link: LinkRef): LinkRef | undefined => {
    const names = [link.target, `${link.target}.md`];
    const path = names.flatMap((name) => moves.get(name) ?? renames.get(name) ?? [])[0];
    const hidden =
      link.embed && vault.optedOut.has(path ?? vault.resolve(link.target, page.path) ?? '');
    if (path === undefined && !hidden) return undefined;
    const target = path?.replace(/\.md$/i, '') ?? link.target;
    const label = link.label === baseName(link.target) ? baseName(target) : link.label;
    return { ...link, target, label, embed: link.embed && !hidden };
  };
  const moved = moves.size + renames.size > 0;
  const mend = (text: string) =>
    moved || (vault.optedOut.size > 0 && text.includes('![')) ? mapLinks(text, follow) : text;
  for (const section of page.sections) {
    section.text = mend(section.text);
    await clock.breathe();
  }
  for (const [id, text] of page.footnotes) page.footnotes.set(id, mend(text));
}

function moveToRoom(page: Page, room: string, { wiki }: Survey): void {
  const { state } = page;
  const renamed = state.kind === 'merged' && room !== state.room;
  if (renamed) state.title = mergedTitle(room);
  if (wiki.mustMove(page, room)) wiki.move(page, room, renamed ? state.title : undefined);
  state.room = room;
}
