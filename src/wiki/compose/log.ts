import { findLinks, type LinkRef, mapLinks } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { type Language, sayIn } from '../../messages/message';
import { createResolver } from '../../sources/resolve';
import { contentOf, type Page, type StoredPage } from '../page/page';
import { isEdited, plainSection } from '../page/section';
import type { Wiki } from '../wiki';

const LOG_ENTRIES = 30;
/** An entry's time, or a line of it on pages. */
const LOG_LINE = /^## (\d{4}-\d\d-\d\d).*|^[ \t]+[-*+] (.*(?:\n[ \t]+(?![-*+] )\S.*)*)/gm;
/** What `nameOf` writes. */
const NAME = /“([^“”]*)”/g;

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

function mapPageLines(text: string, map: (line: string) => string): string {
  return text.replace(LOG_LINE, (whole, _, line?: string) =>
    line ? whole.slice(0, -line.length) + map(line) : whole,
  );
}

export function nameOf(title: string): string {
  return `“${plainLine(title).replace(/[“”]/g, '"')}”`;
}
