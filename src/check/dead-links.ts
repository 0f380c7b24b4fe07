import type { Snapshot } from '../compile/read/snapshot';
import { findLinks } from '../markdown/links';
import { message } from '../messages/message';
import type { Vault } from '../sources/vault';
import { append } from '../util/lists';
import { foldCase } from '../util/strings';
import type { Page } from '../wiki/page/page';
import { examples, type Finding, finding } from './findings';

/** The links on a page that lead to no file. `resolve` must know our own pages too. */
export function deadLinks(page: Page, snapshot: Snapshot, resolve: Vault['resolve']): Finding[] {
  const texts = [...page.sections.map(({ text }) => text), ...page.footnotes.values()];
  // Links to its own sources have findings of their own.
  const sources = new Set(page.state.notes.map(({ path }) => linkKey(path)));
  const dead = texts
    .flatMap(findLinks)
    .map(({ target }) => target)
    .filter((target) => target && !sources.has(linkKey(target)) && !resolve(target, page.path));
  if (dead.length === 0) return [];

  const notesByLink = new Map<string, string[]>();
  for (const record of page.state.notes) {
    for (const link of Object.values(record.links ?? {}).flat()) {
      append(notesByLink, linkKey(link.replace(/^\?/, '')), snapshot.pathNow(record.path));
    }
  }
  // A page records no links of headings, which belong to no passage.
  for (const { path } of page.state.notes) {
    const note = snapshot.fileNow({ path })?.parse();
    const headings = new Set(note?.passages.flatMap((passage) => passage.headings));
    for (const { target } of [...headings].flatMap(findLinks))
      append(notesByLink, linkKey(target), snapshot.pathNow(path));
  }
  const inherited = dead.filter((target) => notesByLink.has(linkKey(target)));
  const own = dead.filter((target) => !inherited.includes(target));
  const notes = inherited.flatMap((target) => notesByLink.get(linkKey(target)) ?? []);
  const found = (kind: 'dead-link' | 'dead-link-in-note', texts: string[], paths: string[]) =>
    texts.length > 0
      ? [finding(kind, page.path, paths, message(`found-${kind}`, { texts: examples(texts) }))]
      : [];
  return [...found('dead-link', own, []), ...found('dead-link-in-note', inherited, notes)];
}

function linkKey(target: string): string {
  return foldCase(target.replace(/\.md$/i, ''));
}
