import { inAllLanguages } from '../../messages/message';
import { withPlainLineEnds } from '../../util/strings';
import { mergeSection } from '../edits/merge';
import type { Page } from '../page/page';
import { plainSection, type Section, userSection } from '../page/section';
import { DERIVED_ROLES, type DerivedRole, type PageState, type SectionRecord } from '../page/state';
import { STATE_LINE } from '../page/state-line';

/** A list item with the lines that it is wrapped onto. */
export const LIST_ITEM = /^[-*+] .*(?:\n(?![ \t]*(?:[-*+] |#|%%|$)).*)*/gm;
const TASK_HEADINGS = inAllLanguages('heading-tasks');
const STATE_LINES = new RegExp(`(?:${STATE_LINE.source})\\n*`, 'g');

/** A list under its heading. Without lines there is none. */
export function listSection(heading: string, lines: string[]): Section | undefined {
  const text = `## ${heading}\n\n${lines.join('\n')}`;
  return lines.length > 0 ? plainSection(text, { heading }) : undefined;
}

/** Adds, replaces or removes the section with this role, around the user's edits. */
export function putDerived(page: Page, role: DerivedRole, fresh: Section | undefined): void {
  const { sections } = page;
  const at = sections.findIndex((section) => section.role === role);
  const old = sections[at];
  if (old) {
    sections[at] = merged(
      old,
      fresh ? { ...fresh, role } : userSection(),
      page.state,
    );
  } else if (fresh) {
    const next = sections.findIndex((section) => rankOf(section.role) > rankOf(role));
    sections.splice(next < 0 ? sections.length : next, 0, { ...fresh, role });
  }
}

/** A list that the user deleted comes back only with new lines, and then needs its heading. */
function merged(old: Section, fresh: Section, { language }: PageState): Section {
  if (old.text || !fresh.heading) return mergeSection(old, fresh, language, true);
  const section = mergeSection({ ...old, text: `## ${old.heading}` }, fresh, language, true);
  return section.text === `## ${fresh.heading}` ? { ...section, text: '' } : section;
}

export function isDerived({ role }: Pick<Section, 'role'>): boolean {
  return rankOf(role) >= 0;
}

/** Whether a section quotes notes that its page does not record. */
export function isQuoteList({ role, heading }: SectionRecord, { kind }: PageState): boolean {
  return kind === 'index'
    ? TASK_HEADINGS.includes(heading)
    : role === 'tasks' || role === 'mentions';
}

/** A page's text without its properties and state. `withoutState` is exact, but decodes every line. */
export function visibleTextOf(page: string): string {
  return withPlainLineEnds(page)
    .replace(/^\s*---[ \t]*\n[^]*?\n---[ \t]*\n/, '')
    .replace(STATE_LINES, '');
}

/** A page's text from after its properties to where its derived sections begin, without opening it. */
export function ownTextOf({ text, state }: { text: string; state: PageState }): string {
  const body = visibleTextOf(text);
  const ends = state.sections
    .filter(isDerived)
    .map(({ heading }) => body.indexOf(`\n## ${heading}\n`));
  const footnotes = body.search(/\n\[\^\S+\]: /);
  return body.slice(0, Math.min(...[...ends, footnotes].filter((end) => end >= 0)));
}

function rankOf(role: Section['role']): number {
  return DERIVED_ROLES.findIndex((each) => each === role);
}
