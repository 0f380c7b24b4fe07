import type { Clock } from '../host';
import type { Change } from './changes';
import type { Journal } from './journal';
import { contentOf, isPageEdited, type Page, printPage } from './page';
import { regenerate } from './regenerate';
import type { Wiki } from './wiki';

/** The apply step: turns pages into changes, applies them, and keeps `wiki` in step. */
export class Publisher {
  readonly applied: Change[] = [];
  /** Paths of pages that were not written, because they changed under the build. */
  readonly skipped = new Set<string>();
  /** While set, a page is emptied before it is trashed, so that the trash gets none of its text. */
  shredding = false;

  constructor(
    private readonly journal: Pick<Journal, 'apply'>,
    private readonly clock: Clock,
    private readonly tags: boolean,
  ) {}

  async publish(wiki: Wiki, pages: Page[]): Promise<void> {
    const changes: Change[] = [];
    for (const page of pages) {
      changes.push(...this.changesOf(page));
      await this.clock.breathe();
    }
    // Text is in its new place before it leaves the old one.
    changes.sort((a, b) => Number(a.after === undefined) - Number(b.after === undefined));
    await this.apply(wiki, changes);
  }

  apply(wiki: Wiki, changes: Change[]): Promise<void> {
    return this.journal.apply(changes, (change, applied) => {
      if (!applied) return void this.skipped.add(change.path);
      wiki.absorb(change);
      this.applied.push(change);
    });
  }

  private changesOf(page: Page): Change[] {
    const stored = page.origin?.stored;
    const isEmpty = contentOf(page).length === 0;
    if (isEmpty) regenerate(page, []);
    const retired = isEmpty && !isPageEdited(page);
    if (retired && !stored) return [];
    const after = printPage(page, { today: today(this.clock), tags: this.tags });
    if (retired && stored) {
      const { path, text } = stored;
      if (!this.shredding || after === undefined) return [{ path, before: text }];
      return [
        { path, before: text, after },
        { path, before: after },
      ];
    }
    if (after === undefined) return [];
    const from = stored?.path === page.path ? undefined : stored?.path;
    return [{ path: page.path, from, before: stored?.text, after }];
  }
}

/** The local date and time, as `YYYY-MM-DD HH:mm`. */
export function timestamp(clock: Clock): string {
  const now = new Date(clock.now());
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace('T', ' ');
}

function today(clock: Clock): string {
  return timestamp(clock).slice(0, 10);
}
