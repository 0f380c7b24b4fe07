import type { Clock } from '../../host';
import { today } from '../../util/timestamp';
import { regenerate } from '../edits/regenerate';
import { contentOf, isPageEdited, type Page, printPage } from '../page/page';
import type { Wiki } from '../wiki';
import { type Change, removalsLast } from './changes';
import type { Journal } from './journal';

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

  async publish(wiki: Wiki, pages: Iterable<Page>): Promise<void> {
    const changes: Change[] = [];
    for (const page of pages) {
      await this.clock.yieldToUi();
      changes.push(...this.changesOf(page));
    }
    await this.apply(wiki, removalsLast(changes));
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
