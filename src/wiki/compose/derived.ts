import { inAllLanguages } from '../../messages/message';
import { mergeSection } from '../edits/merge';
import type { Page } from '../page/page';
import { plainSection, type Section, userSection } from '../page/section';
import { type DerivedRole, type PageState, rankOf, type SectionRecord } from '../page/state';

const TASK_HEADINGS = inAllLanguages('heading-tasks');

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
    sections[at] = merged(old, fresh ? { ...fresh, role } : userSection(), page.state);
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

/** Whether a section quotes notes that its page does not record. */
export function isQuoteList({ role, heading }: SectionRecord, { kind }: PageState): boolean {
  return kind === 'index'
    ? TASK_HEADINGS.includes(heading)
    : role === 'tasks' || role === 'mentions';
}
