import { wikilink } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { shortList } from '../../messages/amounts';
import { type Language, sayIn } from '../../messages/message';
import { dateOf, sortableDate } from '../../sources/note-date';
import { groupBy } from '../../util/lists';
import { compareText, noteName } from '../../util/strings';
import { type Change, combine, sourcePath } from '../commit/changes';
import { hasTrait } from '../kinds';
import { linkTo } from '../names';
import { noteKeyOf, type PageState, passageHashOf } from '../page/state';
import { readState } from '../page/state-line';
import { visibleTextOf } from '../page/text';
import type { Wiki } from '../wiki';
import { nameOf } from './log';

const MAX_PAGES = 20;
const MAX_NOTES = 5;

/** What an entry is made with. */
export interface LogContext {
  /** Lines on the changed pages. */
  pages: string[];
  /** The log has that of the index. */
  language: Language;
}

/** Lines for an entry: which pages changed, and for which notes. Those with the newest notes lead. */
export function pageLines(
  changes: Change[],
  wiki: Wiki,
  isOptedOut: (path: string) => boolean,
  language: Language,
): string[] {
  const nameRemoved = sayIn(language, 'log-name-removed');
  const byPath = new Map(wiki.pagesThat('coversNotes').map((page) => [page.path, page]));
  const changed = combine(changes).flatMap((change) => {
    const { before, after = '', from } = change;
    const page = byPath.get(change.path);
    if (!from && before && visibleTextOf(before) === visibleTextOf(after)) return [];
    const stored =
      before === undefined ? undefined : readState({ path: sourcePath(change), text: before });
    const was = typeof stored === 'object' ? stored.state : undefined;
    if (!page && !(was && hasTrait(was, 'coversNotes'))) return [];

    const notes = changedNotes(was, page?.state).sort((a, b) => compareText(dayOf(b), dayOf(a)));
    const shown = notes.filter((path) => !isOptedOut(path));
    const hasPrivate = shown.length < notes.length;
    const removed = hasPrivate ? nameRemoved : nameOf(was?.title ?? sourcePath(change));
    const kind = !page ? 'removed' : was ? 'updated' : 'created';
    const links = [...shown.map(linkToNote), ...(hasPrivate ? [nameRemoved] : [])];
    return {
      name: page ? linkTo(page) : removed,
      kind,
      links,
      day: dayOf(shown[0] ?? ''),
    } as const;
  });
  const byReason = groupBy(changed, ({ links }) => links.length > 0);
  const lines = (byReason.get(true) ?? [])
    .sort((a, b) => compareText(b.day, a.day) || compareText(a.name, b.name))
    .map(
      ({ name, kind, links }) =>
        `${name}: ${sayIn(language, `log-${kind}`, { notes: shortList(links, MAX_NOTES) })}`,
    );
  const others = (byReason.get(false) ?? []).map(({ name }) => name).sort();
  return [
    ...lines.slice(0, MAX_PAGES),
    ...(lines.length > MAX_PAGES
      ? [sayIn(language, 'log-more', { count: lines.length - MAX_PAGES })]
      : []),
    ...(others.length > 0
      ? [sayIn(language, 'log-other-changes', { pages: shortList(others, MAX_NOTES) })]
      : []),
  ];
}

/** The paths of the notes whose passages on a page differ, or whose name or date does. */
function changedNotes(was: PageState | undefined, now: PageState | undefined): string[] {
  const passagesOf = (state?: PageState) =>
    groupBy(state?.sections.flatMap((section) => section.covers) ?? [], noteKeyOf);
  const [before, after] = [passagesOf(was), passagesOf(now)];
  const hashes = (refs: string[] = []) => refs.map(passageHashOf).sort().join();
  const records = new Map([...(was?.notes ?? []), ...(now?.notes ?? [])].map((r) => [r.key, r]));
  const changed = [...records.values()].filter(({ key, path, context }) => {
    const old = was?.notes.find((record) => record.key === key);
    return (
      old?.path !== path ||
      old.context !== context ||
      hashes(before.get(key)) !== hashes(after.get(key))
    );
  });
  return changed.map(({ path }) => path);
}

function linkToNote(path: string): string {
  return wikilink(path, { label: plainLine(noteName(path)) });
}

function dayOf(path: string): string {
  return sortableDate({ date: dateOf(new Map(), path) });
}
