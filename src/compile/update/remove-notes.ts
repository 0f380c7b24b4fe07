import type { Note } from '../../sources/note';
import { termsOf } from '../../text/terms';
import { pruneSmallSubjects, renameSection, showHeadingsOnce } from '../../wiki/compose/compose';
import { summaryOf } from '../../wiki/compose/summary';
import { scrubPage } from '../../wiki/edits/scrub';
import { hasTrait } from '../../wiki/kinds';
import { contentOf, type Page } from '../../wiki/page/page';
import { drawsOn, keysIn } from '../../wiki/page/section';
import { fallbackHeading } from '../../wiki/render/draft';
import type { Snapshot } from '../snapshot';

/** Takes notes off a page, and with them any heading that may speak of them. */
export function removeNotes(page: Page, gone: Set<string>, snapshot: Snapshot): void {
  if (gone.size === 0) return;
  const shared = contentOf(page).filter((s) => drawsOn(s, gone));
  const headings = new Set(shared.map((section) => section.heading).filter(Boolean));
  scrubPage(page, gone);
  if (!hasTrait(page.state, 'isWritten')) return;

  for (const heading of headings) {
    const sections = contentOf(page).filter((section) => section.heading === heading);
    const keys = keysIn(sections);
    const notes = page.state.notes
      .filter((record) => keys.has(record.key))
      .flatMap((record) => snapshot.files.get(snapshot.pathNow(record.path))?.parse() ?? []);
    const terms = new Set(notes.flatMap((note) => termsOf(allTextOf(note))));
    if (termsOf(heading).every((term) => terms.has(term))) continue;
    for (const section of sections) renameSection(section, fallbackHeading(notes[0]));
  }
  showHeadingsOnce(page);
  pruneSmallSubjects(page);
  page.state.summary = summaryOf(page);
}

function allTextOf({ title, passages }: Note): string {
  return [title, ...passages.flatMap(({ headings, text }) => [...headings, text])].join('\n');
}
