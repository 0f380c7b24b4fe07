import type { Clock, Host } from '../host';
import { findLinks } from '../markdown/links';
import { message, type Message } from '../messages/message';
import type { Note } from '../sources/note';
import { mapInSlices } from '../util/scheduler';
import { noteName } from '../util/strings';
import type { Change } from '../wiki/commit/changes';
import type { Committer } from '../wiki/commit/commit';
import { departedNotes } from '../wiki/commit/journal';
import { stageChanges, stagePages } from '../wiki/commit/stage';
import {
  blankTerms,
  leftoverSearch,
  redactEdits,
  redactEntries,
  termsOfNote,
} from '../wiki/edits/redact';
import { scrubSetAside, SET_ASIDE } from '../wiki/edits/set-aside';
import { hasTrait } from '../wiki/kinds';
import { openPage, type Page, type StoredPage } from '../wiki/page/page';
import { BARE_LINK, blankOut, joinPieces, splitPieces } from '../wiki/page/pieces';
import { drawsOn, hasOwnWords } from '../wiki/page/section';
import { linkedPaths } from '../wiki/page/state';
import { renderCopy } from '../wiki/render/render';
import { stageForgetting } from './lists/forget';
import type { Snapshot } from './read/snapshot';
import { unreadablePagesWithOptedOut } from './read/unreadable-pages';
import { relink } from './update/relink';
import { removeNotes, retitle } from './update/remove-notes';
import { stageWholeWiki } from './whole-wiki';

/**
 * Takes the text of opted-out notes out of every file of ours, in scope or not, with no model.
 * It cannot be undone, since the undo history would hold that text. Returns notices.
 */
export async function removeOptedOut(
  host: Host,
  snapshot: Snapshot,
  committer: Committer,
): Promise<Message[]> {
  const { store, clock } = host;
  const { optedOut } = snapshot.vault;
  if (optedOut.size === 0) return [];
  if ((await departedNotes(store)).some((path) => optedOut.has(path)))
    await committer.eraseHistory();

  const { pages, changes, notices } = await scrubAll(snapshot, clock);
  const options = { clock, store, settings: snapshot.settings, shred: true, isIncomplete: true };
  await committer.commit(async (start) => {
    const scrubbed = await stageChanges(await stagePages(start, pages, options), changes, clock);
    const hasLeft = scrubbed.changes.length > start.changes.length;
    const staged = await stageForgetting(scrubbed, snapshot, hasLeft, options);
    // The listings quote the pages' leads.
    const isChanged = staged.changes.length > start.changes.length;
    return isChanged ? stageWholeWiki(staged, snapshot, options) : staged;
  }, 'erase');

  const { wiki, conflicts, changes: made } = committer.committed;
  const moves = new Map(made.flatMap(({ from, path }) => (from ? [[from, path] as const] : [])));
  const answers = snapshot.wiki.ofKind('answer').filter(({ id }) => !wiki.pages.has(id));
  const unreadable = await unreadablePagesWithOptedOut(host, snapshot.vault);
  return [
    // A page that was edited meanwhile was not changed, which has a notice of its own.
    ...[...notices]
      .filter(([path]) => !conflicts.has(path))
      .map(([path, code]) => message(code, { path: moves.get(path) ?? path })),
    ...answers.map(({ path }) => message('answer-removed', { path })),
    ...unreadable.map((path) => message('text-stays-unreadable', { path })),
  ];
}

/** By path, what to say of a page where words of the user's stand beside what was removed. */
type PageNotices = Map<string, 'text-may-stay' | 'own-words-stay'>;

async function scrubAll(
  snapshot: Snapshot,
  clock: Clock,
): Promise<{ pages: Page[]; changes: Change[]; notices: PageNotices }> {
  const { wiki, vault } = snapshot;
  const pages: Page[] = [];
  const notices: PageNotices = new Map();
  const embeds = ({ text, state }: StoredPage) =>
    text.includes('![') &&
    state.notes.flatMap(linkedPaths).some((path) => vault.optedOut.has(snapshot.pathNow(path)));

  const listings = wiki.copies.filter(({ state }) => state.listed);
  const all = [...wiki.pages.values(), ...wiki.copies.filter((copy) => !listings.includes(copy))];
  const departing = all.flatMap(({ state }) => state.notes.filter(snapshot.isOptedOut));
  const departed = new Map<string, Note | undefined>();
  for (const path of new Set(departing.map((record) => snapshot.pathNow(record.path))))
    departed.set(path, await vault.peek(path));
  const notes = [...departed.values()].flatMap((note) => note ?? []);
  const search = leftoverSearch(notes);
  /** The terms that a page has only from the notes that leave it. */
  const termsLeaving = (page?: StoredPage) => {
    const paths = page?.state.notes.map(({ path }) => snapshot.pathNow(path)) ?? [];
    const terms = new Set(paths.flatMap((path) => departed.get(path) ?? []).flatMap(termsOfNote));
    const others =
      terms.size > 0 ? paths.flatMap((path) => snapshot.files.get(path)?.parse() ?? []) : [];
    for (const term of others.flatMap(termsOfNote)) terms.delete(term);
    return terms;
  };

  await mapInSlices(all, clock, (stored) => {
    const leaving = stored.state.notes.filter((record) => snapshot.isOptedOut(record));
    if (departed.size === 0 && !embeds(stored) && !SET_ASIDE.test(stored.text)) return;
    const gone = new Set(leaving.map((record) => record.key));
    const page = openPage(stored);
    for (const { key, path } of leaving) {
      const note = departed.get(snapshot.pathNow(path));
      if (note) redactEdits(page, key, note);
    }
    const affected = page.sections.filter((s) => drawsOn(s, gone));
    const hadOwnWords = affected.some(hasOwnWords);
    removeNotes(page, gone, snapshot);
    relink(page, snapshot);
    scrubSetAside(
      page,
      ({ target }) => vault.optedOut.has(vault.resolve(target, page.path) ?? ''),
      // A listing records no notes, and may have the words of any page.
      (text) =>
        (stored.state.notes.length > 0 ? [stored] : all).map(termsLeaving).reduce(blankTerms, text),
    );
    if (hasTrait(page.state, 'listsPages'))
      redactEntries(page, (target) =>
        termsLeaving(all.find(({ path }) => path === `${target}.md`)),
      );
    if (search(page)) notices.set(page.path, 'text-may-stay');
    else if (hadOwnWords) notices.set(page.path, 'own-words-stay');
    // A page that was split off has its title from the whole.
    const whole = wiki.pages.get(page.state.partOf ?? '');
    if (gone.size > 0 || whole?.state.notes.some(snapshot.isOptedOut)) {
      retitle(page, notes, snapshot);
    }
    if (gone.size > 0 && hasTrait(page.state, 'isWritten') && page.sections.some((s) => s.stale))
      page.state.stale = true;
    pages.push(page);
  });

  const changes: Change[] = [];
  for (const file of [...wiki.damaged, ...listings]) {
    const { path, text } = file;
    const rest = withoutSummaries(
      text,
      pages.filter((page) => page.origin?.stored.state.notes.some(snapshot.isOptedOut)),
    );
    const after = 'state' in file ? rest : await scrubDamaged(path, rest, snapshot);
    if (after !== text) changes.push({ path, before: text, after });
  }
  return { pages, changes, notices };
}

/** A listing that is no longer kept up still quotes the leads of these pages. */
function withoutSummaries(text: string, pages: Page[]): string {
  const names = new Set(pages.map((page) => noteName(page.origin?.stored.path ?? page.path)));
  return text.replace(
    /^([ \t]*- \[\[([^[\]|]*)[^[\]]*\]\]): .*$/gm,
    (line, link: string, target: string) => (names.has(noteName(target)) ? link : line),
  );
}

/** With no state to go by, text is known by its footnotes, or by being a copy of the note's. */
async function scrubDamaged(path: string, text: string, { vault }: Snapshot): Promise<string> {
  const optedOutIn = (line: string) =>
    findLinks(line)
      .flatMap((link) => vault.resolve(link.target, path) ?? [])
      .filter((target) => vault.optedOut.has(target));
  const copied = new Set<string>();
  for (const target of new Set(optedOutIn(text))) {
    const note = await vault.peek(target);
    const copy = note ? renderCopy(note, note.passages) : '';
    for (const piece of splitPieces(copy)) if (piece.hash !== BARE_LINK) copied.add(piece.hash);
  }
  const citations = [...text.matchAll(/^(\[\^\S+\]): (.*)$/gm)].flatMap(
    ([, citation = '', definition = '']) => (optedOutIn(definition).length > 0 ? citation : []),
  );

  const pieces = splitPieces(text);
  const kept = pieces.map((piece) => {
    const theirs = copied.has(piece.hash) || citations.some((each) => piece.text.includes(each));
    return theirs ? blankOut(piece) : piece;
  });
  return kept.every((piece) => piece.text) ? text : `${joinPieces(kept)}\n`;
}
