import type { Snapshot } from '../compile/snapshot';
import { findLinks } from '../markdown/links';
import type { Vault } from '../sources/vault';
import { append } from '../util/lists';
import { foldCase } from '../util/strings';
import type { Page } from '../wiki/page/page';
import { examples, finding, type Finding } from './findings';

/** The links on a page that lead to no file. `resolve` must know our own pages too. */
export function deadLinks(page: Page, snapshot: Snapshot, resolve: Vault['resolve']): Finding[] {
  const texts = [...page.sections.map(({ text }) => text), ...page.footnotes.values()];
  // Links to its own sources have findings of their own.
  const sources = new Set(page.state.notes.map(({ path }) => folded(path)));
  const dead = texts
    .flatMap(findLinks)
    .map(({ target }) => target)
    .filter((target) => target && !sources.has(folded(target)) && !resolve(target, page.path));
  if (dead.length === 0) return [];

  const holders = new Map<string, string[]>();
  for (const record of page.state.notes) {
    for (const link of Object.values(record.links ?? {}).flat()) {
      append(holders, folded(link.replace(/^\?/, '')), snapshot.pathNow(record.path));
    }
  }
  const inherited = dead.filter((target) => holders.has(folded(target)));
  const own = dead.filter((target) => !holders.has(folded(target)));
  const notes = [...new Set(inherited.map(folded))].flatMap((key) => holders.get(key) ?? []);
  const findings: Finding[] = [];
  if (own.length > 0) {
    findings.push(finding('dead-link', page.path, [], `Links lead nowhere: ${examples(own)}.`));
  }
  if (inherited.length > 0) {
    const message = `Links from the notes lead nowhere: ${examples(inherited)}.`;
    findings.push(finding('dead-link-in-note', page.path, notes, message));
  }
  return findings;
}

function folded(target: string): string {
  return foldCase(target.replace(/\.md$/i, ''));
}
