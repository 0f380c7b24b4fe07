import { roomName } from '../../wiki/names';
import { plainLine } from '../../wiki/render/inert';
import type { BuildReport, Tally } from './report';
import { failures, headline, MAX_ROOMS, OUTCOMES, reasons, spendingLines } from './wording';

/** An entry for the log page. It names no note or page, since those may be opted out later. */
export function logEntry(report: BuildReport, time: string): string {
  const row = (name: string, { passages, dropped }: Tally) =>
    `| ${plainLine(name)} | ${passages.woven} | ${passages.verbatim} | ${passages.merged} | ${plainLine(reasons(dropped)) || 0} |`;
  const built = new Set(report.changes.map((change) => change.path));
  const rooms = report.rooms.filter((room) => room.pages.some((path) => built.has(path)));
  const table = [
    '| Room | Woven in | Verbatim | Merged | Statements dropped |',
    '| --- | --- | --- | --- | --- |',
    ...rooms.slice(0, MAX_ROOMS).map((room) => row(roomName(room.room), room)),
    row('Total', report.total),
  ];
  const lines = [
    headline(report),
    report.model === undefined ? 'No model was set.' : `Model: ${report.model}.`,
    OUTCOMES[report.outcome],
    ...failures(report),
    ...spendingLines(report),
  ];
  const list = lines.filter(Boolean).map((line) => `- ${plainLine(line)}`);
  return `## ${time}\n\n${list.join('\n')}\n\n${table.join('\n')}`;
}
