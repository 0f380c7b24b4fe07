import type { Host } from '../host';
import { findLinks } from '../markdown/links';
import { noteName } from '../util/strings';
import type { Change } from '../wiki/commit/changes';
import { departedNotes, type Journal } from '../wiki/commit/journal';
import type { Publisher } from '../wiki/commit/publisher';
import { redactEdits } from '../wiki/edits/redact';
import { openPage, type Page, type StoredPage } from '../wiki/page/page';
import { BARE_LINK, blankOut, joinPieces, splitPieces } from '../wiki/page/pieces';
import { drawsOn, hasOwnWords } from '../wiki/page/section';
import { linkedPaths } from '../wiki/page/state';
import { renderCopy } from '../wiki/render/render';
import { relink } from './diff/relink';
import { removeNotes } from './diff/remove-notes';
import { finish } from './finish';
import type { Snapshot } from './snapshot';

/**
 * Takes the text of opted-out notes out of every file of ours, in scope or not, with no model.
 * It cannot be undone, since the undo history would hold that text. Answers with notices.
 */
export async function forget(
  host: Host,
  snapshot: Snapshot,
  journal: Journal,
  publisher: Publisher,
): Promise<string[]> {
  const { wiki, vault } = snapshot;
  if (vault.optedOut.size === 0) return [];
  if ((await departedNotes(host.store)).some((path) => vault.optedOut.has(path)))
    await journal.forget();

  const { pages, changes, kept } = await scrubAll(snapshot);
  const before = publisher.applied.length;
  journal.undoable = false;
  publisher.shredding = true;
  try {
    await publisher.publish(wiki, pages);
    await publisher.apply(wiki, changes);
    // The listings quote the pages' leads.
    if (publisher.applied.length > before) await finish(snapshot, publisher, { incomplete: true });
  } finally {
    journal.undoable = true;
    publisher.shredding = false;
  }
  return kept.map(
    (path) =>
      `An opted-out note's text has left ${path}. Your own words there stay; see that they give nothing away.`,
  );
}

/** `kept` are the paths of pages where words of the user's stand beside what was removed. */
async function scrubAll(
  snapshot: Snapshot,
): Promise<{ pages: Page[]; changes: Change[]; kept: string[] }> {
  const { wiki, vault } = snapshot;
  const pages: Page[] = [];
  const kept: string[] = [];
  const embeds = ({ text, state }: StoredPage) =>
    text.includes('![') &&
    state.notes.flatMap(linkedPaths).some((path) => vault.optedOut.has(snapshot.pathNow(path)));

  for (const stored of [...wiki.pages.values(), ...wiki.copies]) {
    const leaving = stored.state.notes.filter((record) => snapshot.isOptedOut(record));
    if (leaving.length === 0 && !embeds(stored)) continue;
    const gone = new Set(leaving.map((record) => record.key));
    const page = openPage(stored);
    for (const { key, path } of leaving) {
      const note = await vault.peek(snapshot.pathNow(path));
      if (note) redactEdits(page, key, note);
    }
    const affected = page.sections.filter((s) => drawsOn(s, gone));
    if (affected.some(hasOwnWords)) kept.push(page.path);
    removeNotes(page, gone, snapshot);
    await relink(page, snapshot);
    if (page.state.kind === 'topic' && page.sections.some((s) => s.stale)) page.state.stale = true;
    pages.push(page);
  }

  const changes: Change[] = [];
  const listings = wiki.copies.filter(({ state }) => state.listed);
  for (const file of [...wiki.damaged, ...listings]) {
    const { path, text } = file;
    const rest = withoutSummaries(text, pages);
    const after = 'state' in file ? rest : await scrubDamaged(path, rest, snapshot);
    if (after !== text) changes.push({ path, before: text, after });
  }
  return { pages, changes, kept };
}

/** A listing that is no longer kept up still quotes the leads of these pages. */
function withoutSummaries(text: string, pages: Page[]): string {
  const names = new Set(pages.map((page) => noteName(page.path)));
  return text.replace(
    /^(- \[\[([^[\]|]*)[^[\]]*\]\]): .*$/gm,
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
  const marks = [...text.matchAll(/^(\[\^\S+\]): (.*)$/gm)].flatMap(
    ([, mark = '', definition = '']) => (optedOutIn(definition).length > 0 ? mark : []),
  );

  const pieces = splitPieces(text);
  const kept = pieces.map((piece) => {
    const theirs = copied.has(piece.hash) || marks.some((mark) => piece.text.includes(mark));
    return theirs ? blankOut(piece) : piece;
  });
  return kept.every((piece) => piece.text) ? text : `${joinPieces(kept)}\n`;
}
