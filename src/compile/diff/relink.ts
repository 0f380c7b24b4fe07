import { type LinkRef, mapLinks } from '../../markdown/links';
import type { Note } from '../../sources/note';
import { createResolver } from '../../sources/resolve';
import { noteName } from '../../util/strings';
import type { Page } from '../../wiki/page/page';
import type { NoteRecord } from '../../wiki/page/state';
import type { Snapshot } from '../snapshot';

/**
 * Passage hashes ignore link targets. A link that follows its file, or died with it, is added to
 * `moves`, which is free. One that was pointed elsewhere is an edit: its passage's hash is returned.
 */
export function compareLinks(
  record: NoteRecord,
  note: Note,
  moves: Map<string, string>,
  { vault, renames }: Snapshot,
): string[] {
  return note.passages.flatMap(({ hash, links }) =>
    links.flatMap(({ target, path }, i) => {
      const was = record.links?.[hash]?.[i];
      if (was === undefined || was === path || was === `?${target}`) return [];
      if (was.startsWith('?') || vault.paths.has(was)) return hash;
      // Renames of attachments are not traced, so the first link to say where one went is believed.
      const went = renames.get(was) ?? (/\.md$/i.test(was) ? undefined : (moves.get(was) ?? path));
      if (path !== undefined && path !== went) return hash;
      moves.set(was, went ?? target);
      return [];
    }),
  );
}

/** Points links at renamed files, and turns embeds of opted-out notes into links. */
export async function relink(
  page: Page,
  { vault, clock, renames, formerPath }: Snapshot,
  moves = new Map<string, string>(),
): Promise<void> {
  const movedPath = createResolver(moves.keys());
  const follow = (link: LinkRef): LinkRef | undefined => {
    const standing = vault.resolve(link.target, page.path);
    const former = formerPath(link.target, page.path) ?? movedPath(link.target, page.path) ?? '';
    // A full path can still resolve, as the end of the file's new one. A short link is then fine.
    const outdated = !standing || [link.target, `${link.target}.md`].includes(former);
    const path = outdated ? (renames.get(former) ?? moves.get(former)) : undefined;
    const hidden = link.embed && vault.optedOut.has(path ?? standing ?? '');
    if (path === undefined && !hidden) return undefined;
    const target = path?.replace(/\.md$/i, '') ?? link.target;
    const label = link.label === noteName(link.target) ? noteName(target) : link.label;
    return { ...link, target, label, embed: link.embed && !hidden };
  };
  const moved = moves.size + renames.size > 0;
  const mend = (text: string) =>
    moved || (vault.optedOut.size > 0 && text.includes('![')) ? mapLinks(text, follow) : text;
  for (const section of page.sections) {
    section.text = mend(section.text);
    await clock.yieldToUi();
  }
  for (const [id, text] of page.footnotes) page.footnotes.set(id, mend(text));
}
