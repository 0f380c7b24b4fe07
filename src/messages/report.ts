import type { Failure } from '../llm/model';
import { plainLine } from '../markdown/sanitize';
import type { BuildReport, KindCount, Preview, ReviewReport, Tally } from '../reports';
import type { Skipped } from '../sources/vault';
import { countsOf, groupBy } from '../util/lists';
import { oneLine } from '../util/strings';
import { roomLabel } from '../wiki/names';
import { dollars, shortList } from './amounts';
import {
  inWords,
  isMessageCode,
  type Language,
  type Message,
  message,
  say,
  sayIn,
} from './message';

const MAX_ROOMS = 20;
const FEW_ROOMS = 3;
const STEPS = ['picture', 'plan', 'write', 'check'] as const;

/** Files that are skipped by design are only counted. Any other is named, with its fault. */
const BY_DESIGN: Skipped['reason'][] = [
  'empty',
  'template',
  'drawing',
  'in-wiki-folder',
  'not-a-note',
];

/** One that does not apply is false. */
type Line = Message | string | false;

interface RoomFailure {
  room: string;
  failure?: Pick<Failure, 'kind' | 'message'>;
}

/**
 * A build's result in plain lines, the most important first. `brief` leads with the failures and
 * leaves out the accounting. `howToRead` is the host's advice on the kinds that are not read.
 */
export function summarize(report: BuildReport, { brief = false, howToRead = '' } = {}): string[] {
  const { total, rooms, cost = 0 } = report;
  // Under review, a count of changed pages would read as if nothing had waited.
  const result = [!report.toReview && headline(report), outcomeLine(report)];
  const lacksModel = report.model === undefined && rooms.some((room) => room.state !== 'current');
  return worded([
    ...(brief ? [...failures(rooms), ...result] : [...result, ...failures(rooms, MAX_ROOMS)]),
    lacksModel && message('report-no-model'),
    ...report.notices,
    rooms.length > 0 && message('report-passages', { tally: tally(total) }),
    ...(brief ? [] : [...roomLines(report), ...spendingLines(report)]),
    cost > 0 && message('report-cost', { cost: dollars(cost) }),
    total.defused.length > 0 && message('report-defused', { paths: shortList(total.defused) }),
    ...skips(report.skipped),
    unreadLine(report.kinds, howToRead),
  ]);
}

/** One line for each cause, however many rooms it affected. The cause comes first. */
export function failureLines(rooms: RoomFailure[]): string[] {
  return worded(failures(rooms));
}

/** What came of a review, in plain lines. */
export function reviewLines({ accepted, rejected, left, notices }: ReviewReport): string[] {
  return worded([
    message('reviewed', { accepted: accepted.length, rejected: rejected.length }),
    rejected.length > 0 && message('review-rejected'),
    ...notices,
    left > 0 && message('review-left', { count: left }),
  ]);
}

/** Each statement that the report quotes as dropped, with its room and the reason. */
export function droppedLines({ rooms }: BuildReport): string[] {
  return rooms.flatMap(({ room, droppedStatements }) =>
    droppedStatements.map(({ text, reason }) => {
      const origin = inWords([roomLabel(room), dropReason(reason)]);
      return `${origin.join(', ')}: ${oneLine(text)}`;
    }),
  );
}

/** What the double check costs. `howTo` is the host's advice on turning it on. */
export function doubleCheckLine({ doubleCheck }: Preview, howTo: string): string {
  if (!doubleCheck?.requests) return '';
  const { isOn, model, requests, cost } = doubleCheck;
  const size =
    cost === undefined
      ? message('double-check-unpriced', { requests, model })
      : message('double-check-size', { requests, model, cost: dollars(cost) });
  return say(isOn ? 'double-check-included' : 'double-check-offered', { size, howTo });
}

/** Empty if all is read. */
export function unreadLine(all: KindCount[], howTo: string): string {
  const unread = all.filter(({ isRead }) => !isRead);
  const kinds = unread.map(({ kind, count }) => message(`unread-${kind}`, { count }));
  return kinds.length > 0 ? say('unread-kinds', { kinds, howTo }).trim() : '';
}

/**
 * An entry for the log page, in that page's language. So it takes the `failed` rooms with their
 * causes still unworded. Only `pages` may name a note or page, since opting out searches those.
 */
export function logEntry(
  report: BuildReport,
  entry: { time: string; pages: string[]; failed: RoomFailure[]; language: Language },
): string {
  const { time, pages, failed, language } = entry;
  const plain = (line: Message | string) => plainLine(inWords(line, language));
  const row = (name: Message | string, { passages, dropped }: Tally) => {
    const why = inWords(reasons(dropped), language).join(sayIn(language, 'list-comma'));
    return `| ${plain(name)} | ${passages.woven} | ${passages.verbatim} | ${passages.merged} | ${plain(why) || 0} |`;
  };
  const built = new Set(report.changes.map((change) => change.path));
  const rooms = report.rooms.filter((room) => room.pages.some((path) => built.has(path)));
  const table = [
    `| ${sayIn(language, 'log-columns')} |`,
    '| --- | --- | --- | --- | --- |',
    ...rooms.slice(0, MAX_ROOMS).map((room) => row(roomLabel(room.room), room)),
    row(message('log-total'), report.total),
  ];
  const { model } = report;
  const lines = [
    headline(report),
    model === undefined ? message('log-no-model') : message('log-model', { model }),
    outcomeLine(report),
    ...failures(failed, MAX_ROOMS),
    ...spendingLines(report),
  ];
  const list = worded(lines, language).map((line) => `- ${plainLine(line)}`);
  list.splice(1, 0, ...pages.map((line) => `  - ${line}`));
  return `## ${time}\n\n${list.join('\n')}\n\n${table.join('\n')}`;
}

function worded(lines: Line[], language?: Language): string[] {
  return lines.flatMap((line) => (line ? inWords(line, language) : []));
}

function headline({ changes, rooms, seconds, usage }: BuildReport): Message {
  if (changes.length === 0) return message(rooms[0] ? 'report-no-change' : 'report-no-notes');
  const kinds = [...countsOf(changes.map((change) => change.kind))];
  return message('report-headline', {
    pages: kinds.map(([kind, count]) => message(`report-${kind}`, { count })),
    requests: usage.total.requests,
    seconds: Math.round(seconds),
  });
}

function outcomeLine({ outcome }: BuildReport): Line {
  return outcome !== 'done' && outcome !== 'fell-back' && message(`report-${outcome}`);
}

function failures(rooms: RoomFailure[], most = FEW_ROOMS): Message[] {
  const failed = rooms.filter((room) => room.failure);
  return [...groupBy(failed, (room) => room.failure?.kind).values()].map((own) => {
    // The longest also says if the provider was given up on.
    const [cause = ''] = own
      .map((room) => room.failure?.message ?? '')
      .sort((a, b) => inWords(b).length - inWords(a).length);
    const names = own.map(({ room }) => roomLabel(room));
    return message('rooms-fell-back', { cause, rooms: shortList(names, most), count: own.length });
  });
}

function spendingLines({ usage }: BuildReport): Message[] {
  return STEPS.filter((step) => usage[step].requests > 0).map((step) => {
    const seconds = Math.round(usage[step].seconds);
    return message(`spent-${step}`, { usage: message('spent-usage', { ...usage[step], seconds }) });
  });
}

function roomLines({ rooms, usage }: BuildReport): string[] {
  if (rooms.length < 2 || rooms.length > MAX_ROOMS || usage.total.requests === 0) return [];
  return rooms.map((room) => `  ${inWords([roomLabel(room.room), tally(room)]).join(': ')}`);
}

function tally({ passages, dropped }: Tally): Message {
  const [counts, why] = [message('report-tally', passages), reasons(dropped)];
  return why.length > 0 ? message('report-tally-dropped', { tally: counts, reasons: why }) : counts;
}

function reasons(dropped: Record<string, number>): Message[] {
  return Object.entries(dropped)
    .sort()
    .map(([reason, count]) => message('report-reason', { count, reason: dropReason(reason) }));
}

/** A published report has its reasons as plain strings. */
function dropReason(reason: string): Message | string {
  const code = `dropped: ${reason}`;
  return isMessageCode(code) ? { code, params: {} } : reason;
}

function skips(skipped: BuildReport['skipped']): Line[] {
  const isFaulty = (file: Pick<Skipped, 'reason'>) => !BY_DESIGN.includes(file.reason);
  const plain = skipped.filter((file) => !isFaulty(file));
  const counts = [...countsOf(plain.map((file) => file.reason))].map(([reason, count]) =>
    message('skips-count', { count, reason: message(`skips-${reason}`) }),
  );
  return [
    counts.length > 0 && message('skips-counted', { counts }),
    ...skipped
      .filter(isFaulty)
      .map(({ path, reason, detail }) =>
        message('skips-file', { path, reason: message(`skips-${reason}`), detail }),
      ),
  ];
}
