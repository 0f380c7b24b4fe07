import { pageWords } from '../../messages/en/page';
import { contentOf, type Page } from '../page/page';
import { isEdited, plainSection } from '../page/section';
import type { Wiki } from '../wiki';
import { openListing } from './listings';

const LOG_ENTRIES = 30;

/** The log with a new entry on top. Entries that the user edited never expire. */
export function logWith(wiki: Wiki, entry: string): Page {
  const [stored] = wiki.ofKind('log');
  const page = openListing(wiki, stored, { kind: 'log', room: '', title: pageWords.log });
  const heading = entry.slice('## '.length, entry.indexOf('\n'));
  const expired = contentOf(page)
    .slice(LOG_ENTRIES - 1)
    .filter((section) => !isEdited(section));
  const older = page.sections.filter((section) => !expired.includes(section));
  page.sections = [plainSection(entry, { heading }), ...older];
  return page;
}
