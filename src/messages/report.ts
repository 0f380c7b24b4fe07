import type { Usage } from '../llm/model';
import { plainLine } from '../markdown/sanitize';
import type { BuildReport, KindCount, Preview, ReviewReport, RoomReport, Tally } from '../reports';
import type { Skipped } from '../sources/vault';
import { countsOf, groupBy } from '../util/lists';
import { oneLine } from '../util/strings';
import { roomName } from '../wiki/names';
import { dollars, plural, shortList } from './amounts';
import { inWords, message } from './message';

const MAX_ROOMS = 20;
const FEW_ROOMS = 3;

const OUTCOMES: Record<BuildReport['outcome'], string> = {
  done: '',
  'fell-back': '',
  cancelled:
    'Cancelled. The next build goes on from here, and does not pay for finished requests again.',
  capped: 'Stopped at the limit on spending or requests. The next build goes on from here.',
  waiting: 'A batch job is running. Merged pages stand in until a later build collects it.',
};

function headline({ changes, rooms, seconds, usage }: BuildReport): string {
  if (rooms.length === 0 && changes.length === 0) return 'There are no notes to build from.';
  if (changes.length === 0) return 'No page was changed.';
  const kinds = [...countsOf(changes.map((change) => change.kind))];
  const pages = kinds.map(([kind, times]) => `${plural(times, 'page')} ${kind}`).join(', ');
  return `${pages}, with ${plural(usage.total.requests, 'request')} in ${Math.round(seconds)} s.`;
}

/** One line for each cause, however many rooms it affected. The cause comes first. */
export function failureLines(
  rooms: Pick<RoomReport, 'room' | 'failure'>[],
  most = FEW_ROOMS,
): string[] {
  const failed = rooms.filter((room) => room.failure);
  return [...groupBy(failed, (room) => room.failure?.kind).values()].map((own) => {
    const names = own.map(({ room }) => roomName(room));
    // The longest also says if the provider was given up on.
    const [cause = ''] = own
      .map((room) => room.failure?.message ?? '')
      .sort((a, b) => b.length - a.length);
    return inWords(message('rooms-fell-back', { cause, rooms: names, most }));
  });
}

function reasons(dropped: Record<string, number>): string {
  return Object.entries(dropped)
    .sort()
    .map(([reason, times]) => `${times} (${reason})`)
    .join(', ');
}

function spendingLines({ usage }: BuildReport): string[] {
  return [
    usage.picture.requests > 0 ? `Pictures: ${spending(usage.picture)}.` : '',
    usage.plan.requests > 0 ? `Planning: ${spending(usage.plan)}.` : '',
    usage.write.requests > 0 ? `Writing: ${spending(usage.write)}.` : '',
    usage.check.requests > 0 ? `Double check: ${spending(usage.check)}.` : '',
  ].filter(Boolean);
}

function spending(usage: Usage): string {
  const repeats = `${usage.retries} retried, ${usage.continuations} continued`;
  const input = `${usage.inputTokens} tokens in (${usage.cachedTokens} cached)`;
  const output = `${usage.outputTokens} out (${usage.reasoningTokens} reasoning, ${usage.discardedTokens} discarded)`;
  return `${plural(usage.requests, 'request')} (${repeats}), ${input}, ${output}, ${Math.round(usage.seconds)} s`;
}

const SKIPPED: Record<Skipped['reason'], string> = {
  unreadable: 'unreadable',
  'past-limit': 'past a limit',
  empty: 'empty',
  template: 'templates',
  drawing: 'drawings',
  binary: 'not text',
  'in-wiki-folder': 'in the wiki folder',
  'conflict-copy': 'conflict copy',
  'not-a-note': 'made by programs',
};

/** Files that are skipped by design are only counted. Any other is named, with its fault. */
const BY_DESIGN: Skipped['reason'][] = [
  'empty',
  'template',
  'drawing',
  'in-wiki-folder',
  'not-a-note',
];

/**
 * A build's result in plain lines, the most important first. `brief` leads with the failures and
 * leaves out the accounting. `howToRead` is the host's advice on the kinds that are not read.
 */
export function summarize(report: BuildReport, { brief = false, howToRead = '' } = {}): string[] {
  const { total, rooms } = report;
  // Under review, a count of changed pages would read as if nothing had waited.
  const result = [report.toReview ? '' : headline(report), OUTCOMES[report.outcome]];
  return [
    ...(brief
      ? [...failureLines(rooms), ...result]
      : [...result, ...failureLines(rooms, MAX_ROOMS)]),
    report.model === undefined && report.rooms.some((room) => room.state !== 'current')
      ? 'No model is set, so nothing was sent, and notes without a topic page are in merged pages.'
      : '',
    ...report.notices,
    report.rooms.length > 0 ? `Passages: ${tally(total)}.` : '',
    ...(brief ? [] : [...roomLines(report), ...spendingLines(report)]),
    report.cost ? `Cost: ${dollars(report.cost)}.` : '',
    total.defused.length > 0
      ? `Code that could run by itself was defused in the copies of ${shortList(total.defused)}.`
      : '',
    ...skips(report.skipped),
    unreadLine(report.kinds, howToRead),
  ].filter(Boolean);
}

/** What came of a review, in plain lines. */
export function reviewLines({ accepted, rejected, left, notices }: ReviewReport): string[] {
  return inWords([
    message('reviewed', { accepted: accepted.length, rejected: rejected.length }),
    ...(rejected.length > 0 ? [message('review-rejected')] : []),
    ...notices,
    ...(left > 0 ? [message('review-left', { count: left })] : []),
  ]);
}

/** Each statement that the report quotes as dropped, with its room and the reason. */
export function droppedLines({ rooms }: BuildReport): string[] {
  return rooms.flatMap(({ room, droppedStatements }) =>
    droppedStatements.map(({ text, reason }) => `${roomName(room)}, ${reason}: ${oneLine(text)}`),
  );
}

/** What the double check costs. `howTo` is the host's advice on turning it on. */
export function doubleCheckLine({ doubleCheck }: Preview, howTo: string): string {
  if (!doubleCheck?.requests) return '';
  const { isOn, model, requests, cost } = doubleCheck;
  const size = `about ${plural(requests, 'request')} to ${model}${cost === undefined ? '' : ` for ${dollars(cost)}`}`;
  return isOn
    ? `That includes the double check: ${size}.`
    : `A double check for changes of meaning would add ${size}. ${howTo}`;
}

function countOfKind({ kind, count }: KindCount): string {
  return {
    properties: `the properties of ${plural(count, 'note')}`,
    pdf: plural(count, 'PDF'),
    canvas: plural(count, 'canvas').replace(/ss$/, 'ses'),
    text: plural(count, 'text file'),
    images: plural(count, 'picture'),
  }[kind];
}

/** Empty if all is read. */
export function unreadLine(kinds: KindCount[], howToRead: string): string {
  const unread = kinds.filter(({ isRead }) => !isRead).map(countOfKind);
  return unread.length > 0 ? `Not read: ${unread.join(', ')}. ${howToRead}`.trim() : '';
}

function roomLines({ rooms, usage }: BuildReport): string[] {
  if (rooms.length < 2 || rooms.length > MAX_ROOMS || usage.total.requests === 0) return [];
  return rooms.map((room) => `  ${roomName(room.room)}: ${tally(room)}`);
}

function tally({ passages, dropped }: Tally): string {
  const counts = `${passages.woven} woven in, ${passages.verbatim} verbatim, ${passages.merged} merged`;
  return reasons(dropped) ? `${counts}; statements dropped: ${reasons(dropped)}` : counts;
}

function skips(skipped: BuildReport['skipped']): string[] {
  const isFaulty = (file: Pick<Skipped, 'reason'>) => !BY_DESIGN.includes(file.reason);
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

/** An entry for the log page. Only `pages` may name a note or page, since opting out searches those. */
export function logEntry(report: BuildReport, time: string, pages: string[]): string {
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
    ...failureLines(report.rooms, MAX_ROOMS),
    ...spendingLines(report),
  ];
  const list = lines.filter(Boolean).map((line) => `- ${plainLine(line)}`);
  list.splice(1, 0, ...pages.map((line) => `  - ${line}`));
  return `## ${time}\n\n${list.join('\n')}\n\n${table.join('\n')}`;
}
