import { findLinks, type LinkRef, mapLinks, wikilink } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { shortList } from '../../messages/amounts';
import { type Language, sayIn } from '../../messages/message';
import { dateOf, sortableDate } from '../../sources/note-date';
import { createResolver } from '../../sources/resolve';
import { groupBy } from '../../util/lists';
import { compareText, noteName } from '../../util/strings';
import { type Change, combine, sourcePath } from '../commit/changes';
import { hasTrait } from '../kinds';
import { contentOf, type Page, type StoredPage } from '../page/page';
import { isEdited, plainSection } from '../page/section';
import { noteKeyOf, type PageState, passageHashOf } from '../page/state';
import { readState } from '../page/state-line';
import type { Wiki } from '../wiki';
import { visibleTextOf } from './derived';
import { linkTo } from './listings';

const LOG_ENTRIES = 30;
const MAX_PAGES = 20;
const MAX_NOTES = 5;
/** An entry's time, or a line of it on pages. */
const LOG_LINE = /^## (\d{4}-\d\d-\d\d).*|^[ \t]+[-*+] (.*(?:\n[ \t]+(?![-*+] )\S.*)*)/gm;
/** What `nameOf` writes. */
const NAME = /“([^“”]*)”/g;

/** What an entry is made with. */
export interface LogContext {
  /** Lines on the changed pages. */
  pages: string[];
  /** The log has that of the index. */
  language: Language;
}

/** Puts a new entry on top. Entries that the user edited never expire. */
export function addEntry(log: Page, entry: string): void {
  const heading = entry.slice('## '.length, entry.indexOf('\n'));
  const expired = contentOf(log)
    .slice(LOG_ENTRIES - 1)
    .filter((section) => !isEdited(section));
  const older = log.sections.filter((section) => !expired.includes(section));
  log.sections = [plainSection(entry, { heading }), ...older];
}

/** Leaves only the name of a file that no longer exists. */
export function withoutDeadLinks(log: Page, exists: (link: LinkRef) => boolean): Page {
  const named = (link: LinkRef) => (exists(link) ? undefined : nameOf(link.label ?? link.target));
  return rewriteLog(log, (text) => mapPageLines(text, (line) => mapLinks(line, named)));
}

/** Changes the entries' text. One that the user has not edited stays ours. */
export function rewriteLog(log: Page, rewrite: (text: string) => string): Page {
  log.sections = log.sections.map((section) => {
    const text = rewrite(section.text);
    if (text === section.text || section.role === 'user') return section;
    return isEdited(section)
      ? { ...section, text }
      : plainSection(text, { heading: section.heading });
  });
  return log;
}

/** A log's text without these links and names. */
export function withoutNames(
  text: string,
  isPrivateLink: (link: LinkRef) => boolean,
  isPrivateName: (name: string) => boolean,
  language: Language | undefined,
): string {
  const nameRemoved = sayIn(language, 'log-name-removed');
  return mapPageLines(text, (line) =>
    mapLinks(line, (link) => (isPrivateLink(link) ? nameRemoved : undefined)).replace(
      NAME,
      (quoted, name: string) => (isPrivateName(name) ? nameRemoved : quoted),
    ),
  );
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

/** The pages that the log has as changed for some note, newest first, each with the day. */
export function changedLately(wiki: Wiki): Map<StoredPage, string> {
  const pages = new Map(wiki.pagesThat('coversNotes').map((page) => [page.path, page]));
  const resolve = createResolver(pages.keys());
  const days = new Map<StoredPage, string>();
  let day = '';
  for (const [, date, line = ''] of wiki.ofKind('log')[0]?.text.matchAll(LOG_LINE) ?? []) {
    day = date ?? day;
    const [link] = line.startsWith('[') ? findLinks(line) : [];
    const page = pages.get((link && resolve(link.target, '')) ?? '');
    if (page && !days.has(page)) days.set(page, day);
  }
  return days;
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

function mapPageLines(text: string, map: (line: string) => string): string {
  return text.replace(LOG_LINE, (whole, _, line?: string) =>
    line ? whole.slice(0, -line.length) + map(line) : whole,
  );
}

function linkToNote(path: string): string {
  return wikilink(path, { label: plainLine(noteName(path)) });
}

function nameOf(title: string): string {
  return `“${plainLine(title).replace(/[“”]/g, '"')}”`;
}

function dayOf(path: string): string {
  return sortableDate({ date: dateOf(new Map(), path) });
}
