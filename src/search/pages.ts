import { offerOf } from '../compile/plan/offers';
import type { Snapshot } from '../compile/read/snapshot';
import { removeNotes } from '../compile/update/remove-notes';
import type { Clock } from '../host';
import { mapInSlices } from '../util/scheduler';
import { firstSentenceOf } from '../wiki/compose/summary';
import { scrubSetAside } from '../wiki/edits/set-aside';
import { footnotesInUse } from '../wiki/page/footnotes';
import { openPage, type Page, type StoredPage } from '../wiki/page/page';
import { hasOwnWords } from '../wiki/page/section';

/** A page as far as it may be shown outside the vault. */
export interface SharedPage {
  path: string;
  title: string;
  /** Paths of the notes that it has text from. */
  sources: string[];
  isStale: boolean;
  /** Its Markdown with the footnotes, and without properties or state. */
  text(): string;
  summary(): string | undefined;
}

/**
 * The pages that have text from notes in scope, without that of any other note. A page may still
 * hold such text until the next build, and an unticked room's for good.
 */
export async function sharedPages(snapshot: Snapshot, clock: Clock): Promise<SharedPage[]> {
  const pages = await mapInSlices(
    snapshot.wiki.pagesThat('citesNotes'),
    clock,
    (stored): SharedPage[] => {
      const { state, path } = stored;
      const offer = offerOf(stored, snapshot);
      if (!offer || offer.notes.length === 0) return [];
      const hidden = state.notes.filter((record) => !snapshot.usableFile(record));
      const text = () =>
        markdownOf(withoutNotes(stored, new Set(hidden.map(({ key }) => key)), snapshot));
      return [
        {
          path,
          title: offer.title,
          sources: offer.notes,
          isStale: state.stale === true,
          text,
          summary: () => firstSentenceOf(text()),
        },
      ];
    },
  );
  return pages.flat();
}

function withoutNotes(stored: StoredPage, hidden: Set<string>, snapshot: Snapshot): Page {
  const page = openPage(stored);
  // What was set aside may be outdated, or from a note that the page no longer records.
  scrubSetAside(
    page,
    () => true,
    () => '',
  );
  page.sections = page.sections.filter((section) => {
    // What code lists, such as mentions, comes from notes that the page does not record.
    if (section.role && section.role !== 'intro' && section.role !== 'user') return false;
    // The user's words may be a hidden note's, changed or moved.
    return hidden.size === 0 || !hasOwnWords(section);
  });
  removeNotes(page, hidden, snapshot);
  return page;
}

function markdownOf({ sections, footnotes }: Page): string {
  const body = sections.flatMap(({ text }) => text || []).join('\n\n');
  const used = [...footnotesInUse(body, footnotes)].filter(([id]) => body.includes(`[^${id}]`));
  return [body, ...used.map(([id, text]) => `[^${id}]: ${text}`)].join('\n\n');
}
