import { countsOf } from '../../notes/counts';
import type { Skipped } from '../../notes/vault';
import { roomName } from '../../wiki/names';
import { isUnread } from '../compare/survey';
import { dollars } from './amounts';
import type { BuildReport, Tally } from './report';
import { failures, headline, MAX_ROOMS, OUTCOMES, reasons, some, spendingLines } from './wording';

const SKIPPED: Record<Skipped['reason'], string> = {
  unreadable: 'unreadable',
  'past-limit': 'past a limit',
  empty: 'empty',
  template: 'templates',
  drawing: 'drawings',
  binary: 'not text',
  'in-wiki-folder': 'in the wiki folder',
};

/** A build's result in plain lines, the most important first. `brief` leaves out the accounting. */
export function summarize(report: BuildReport, { brief = false } = {}): string[] {
  const { total } = report;
  return [
    headline(report),
    OUTCOMES[report.outcome],
    ...failures(report),
    report.model === undefined && report.rooms.some((room) => room.state !== 'current')
      ? 'No model is set, so nothing was sent, and notes without a topic page are in merged pages.'
      : '',
    ...report.notices,
    report.rooms.length > 0 ? `Passages: ${tally(total)}.` : '',
    ...(brief ? [] : [...roomLines(report), ...spendingLines(report)]),
    report.cost ? `Cost: ${dollars(report.cost)}.` : '',
    total.defused.length > 0
      ? `Code that could run by itself was defused in the copies of ${some(total.defused)}.`
      : '',
    ...skips(report.skipped),
  ].filter(Boolean);
}

function roomLines({ rooms, usage }: BuildReport): string[] {
  if (rooms.length < 2 || rooms.length > MAX_ROOMS || usage.total.requests === 0) return [];
  return rooms.map((room) => `  ${roomName(room.room)}: ${tally(room)}`);
}

function tally({ passages, dropped }: Tally): string {
  const counts = `${passages.woven} woven in, ${passages.verbatim} verbatim, ${passages.merged} merged`;
  return reasons(dropped) ? `${counts}; statements dropped: ${reasons(dropped)}` : counts;
}

function skips(skipped: Skipped[]): string[] {
  const isFaulty = (file: Skipped) => isUnread(file) || file.reason === 'binary';
  const plain = skipped.filter((file) => !isFaulty(file));
  const counts = [...countsOf(plain.map((file) => SKIPPED[file.reason]))].map(
    ([reason, count]) => `${count} ${reason}`,
  );
  return [
    counts.length > 0 ? `Skipped: ${counts.join(', ')}.` : '',
    ...skipped
      .filter(isFaulty)
      .map(({ path, reason, detail }) => `Skipped ${path} (${SKIPPED[reason]}): ${detail}`),
  ];
}
