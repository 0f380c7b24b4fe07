import { reviewLines, say } from '../../index';
import type { PluginContext } from './context';
import { askForDecisions } from './dialogs/review';
import { notify } from './ui';

/** Shows the changes that wait, or that to one page. No automatic update alters them meanwhile. */
export function reviewChanges({ app, wiki, builder }: PluginContext, path?: string): Promise<void> {
  return builder.runNow(async (signal) => {
    const all = await builder.whileReading(() => wiki().toReview());
    builder.setToReview(all.length);
    const pages = all.filter((page) => page.path === (path ?? page.path));
    if (pages.length === 0) return notify(say('review-none'));

    const decisions = await askForDecisions(app, pages, signal);
    if (signal.aborted || decisions.accept.length + decisions.reject.length === 0) return;
    const report = await builder.whileReading(() => wiki().decide(decisions));
    // Its summary tells of changes that no longer wait.
    builder.report = undefined;
    builder.setToReview(report.left);
    notify(...reviewLines(report));
  });
}

/** Brings the status bar up to date after a start, an undo or the like. */
export async function countToReview({ wiki, builder }: PluginContext): Promise<void> {
  builder.setToReview(await wiki().countToReview());
}
