import { type LinkRef, mapLinks } from '../../markdown/links';
import { createResolver } from '../../sources/resolve';
import { noteName } from '../../util/strings';
import type { Page } from '../../wiki/page/page';
import type { Snapshot } from '../read/snapshot';

/** Points links at renamed files, and turns embeds of opted-out notes into links. */
export function relink(
  page: Page,
  { vault, renames, formerPath }: Snapshot,
  moves = new Map<string, string>(),
): void {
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
  const update = (text: string) =>
    moved || (vault.optedOut.size > 0 && text.includes('![')) ? mapLinks(text, follow) : text;
  for (const section of page.sections) section.text = update(section.text);
  for (const [id, text] of page.footnotes) page.footnotes.set(id, update(text));
}
