import { type Language, sayIn } from '../../messages/message';
import { regenerate } from '../edits/regenerate';
import { linkTo } from '../names';
import type { Page } from '../page/page';
import { plainSection, type Section } from '../page/section';

/** What a redirect says. */
export function redirectSection(
  target: Pick<Page, 'path' | 'state'>,
  language: Language | undefined,
): Section {
  return plainSection(sayIn(language, 'moved-to', { link: linkTo(target) }));
}

/**
 * Makes a page whose passages have all gone to `target` lead there. Notes are never changed, so
 * their links need the file to stay. The user's own words stay on it.
 */
export function asRedirect(page: Page, target: Page): Page {
  const { room, title, assignedPath, tags, language, movedTo = [] } = page.state;
  const redirect: Page = {
    ...page,
    state: {
      ...{ kind: 'redirect', room, title, assignedPath, tags, language, notes: [], sections: [] },
      movedTo: [...new Set([target.id, ...movedTo])],
    },
  };
  regenerate(redirect, [redirectSection(target, language)]);
  return redirect;
}
