import { groupBy } from '../../util/lists';
import type { Page } from '../page/page';
import { type Section, userSection } from '../page/section';
import { mergeSection } from './merge';

/**
 * Replaces the sections of a page that code alone writes. `identify` pairs each new section with
 * the old one whose hand edits it inherits. The user's own sections stay after what they followed.
 */
export function regenerate(
  page: Page,
  fresh: Section[],
  identify: (section: Section) => string = (section) => section.heading,
): void {
  const { language } = page.state;
  const slots = fresh.map((section): [Section, ...Section[]] => [section]);
  const byIdentity = groupBy(slots, ([section]) => identify(section));
  const top: Section[] = [];
  let above = top;
  for (const old of page.sections) {
    const alike = old.role === 'user' ? [] : (byIdentity.get(identify(old)) ?? []);
    // Sections with the same identity pair up in order.
    const slot = alike.length > 1 ? alike.shift() : alike[0];
    if (slot) {
      if (slot[0] !== old) slot[0] = mergeSection(old, slot[0], language, true);
      above = slot;
    } else {
      const own = old.role === 'user' ? old : mergeSection(old, userSection(), language, true);
      if (own.text) above.push(own);
    }
  }
  page.sections = [...top, ...slots.flat()];
}
