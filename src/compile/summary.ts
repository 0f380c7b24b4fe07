import type { Usage } from '../llm/model';
import { groupBy } from '../notes/lists';
import type { Skipped } from '../notes/vault';
import { plainLine } from '../wiki/inert';
import { roomName } from '../wiki/names';
import type { BuildReport, Tally } from './report';

const MAX_NAMED = 5;
const MAX_ROOMS = 20;

const OUTCOMES: Record<BuildReport['outcome'], string> = {
  done: '',
  'fell-back': '',
  cancelled:
    'Cancelled. The next build goes on from here, and does not pay for finished requests again.',
  capped: 'Stopped at the spending limit. The next build goes on from here.',
  waiting: 'A batch job is running. Merged pages stand in until a later build collects it.',
};

const SKIPPED: Record<Skipped['reason'], string> = {
  unreadable: 'unreadable',
  'past-limit': 'past a limit',
  empty: 'empty',
  template: 'templates',
  drawing: 'drawings',
  binary: 'not text',
  'in-wiki-folder': 'in the wiki folder',
};

/** A build's result in plain lines, the most important first. */
export function summarize(report: BuildReport): string[] {
  const { usage, total } = report;
  const steps = (['plan', 'write'] as const).filter((step) => usage[step].requests > 0);
  return [
    headline(report),
    OUTCOMES[report.outcome],
    ...failures(report),
    report.model === undefined && report.rooms.some((room) => room.state !== 'current')
      ? 'No model is set, so nothing was sent, and notes without a topic page are in merged pages.'
      : '',
    ...report.notices,
    report.rooms.length > 0 ? `Passages: ${tally(total)}.` : '',
    ...(report.rooms.length > 1 && report.rooms.length <= MAX_ROOMS && usage.total.requests > 0
      ? report.rooms.map((room) => `  ${roomName(room.room)}: ${tally(room)}`)
      : []),
    ...steps.map(
      (step) => `${step === 'plan' ? 'Planning' : 'Writing'}: ${spending(usage[step])}.`,
    ),
    report.cost ? `Cost: about $${report.cost.toFixed(report.cost < 0.1 ? 4 : 2)}.` : '',
    total.defused.length > 0
      ? `Code that could run by itself was defused in the copies of ${some(total.defused)}.`
      : '',
    ...skips(report.skipped),
  ].filter(Boolean);
}

/** An entry for the log page. It names no note or page, since those may be opted out later. */
export function logEntry(report: BuildReport, time: string): string {
  const { usage } = report;
  const cell = (text: string) => plainLine(text).replaceAll('|', '/');
  const row = (name: string, { passages, dropped }: Tally) =>
    `| ${cell(name)} | ${passages.woven} | ${passages.verbatim} | ${passages.merged} | ${cell(reasons(dropped)) || 0} |`;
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
    usage.plan.requests > 0 ? `Planning: ${spending(usage.plan)}.` : '',
    usage.write.requests > 0 ? `Writing: ${spending(usage.write)}.` : '',
  ];
  const list = lines.filter(Boolean).map((line) => `- ${plainLine(line)}`);
  return `## ${time}\n\n${list.join('\n')}\n\n${table.join('\n')}`;
}

function headline({ changes, rooms, seconds, usage }: BuildReport): string {
  if (rooms.length === 0 && changes.length === 0) return 'There are no notes to build from.';
  if (changes.length === 0) return 'No page was changed.';
  const kinds = [...groupBy(changes, (change) => change.kind)];
  const pages = kinds.map(([kind, own]) => `${counted(own.length, 'page')} ${kind}`).join(', ');
  return `${pages}, with ${counted(usage.total.requests, 'request')} in ${Math.round(seconds)} s.`;
}

/** One line for each cause, however many rooms it struck. */
function failures({ rooms }: BuildReport): string[] {
  const failed = rooms.filter((room) => room.failure);
  return [...groupBy(failed, (room) => room.failure?.kind).values()].map((own) => {
    const names = some(
      own.map(({ room }) => roomName(room)),
      MAX_ROOMS,
    );
    // The longest also says if the provider was given up on.
    const [message] = own
      .map((room) => room.failure?.message ?? '')
      .sort((a, b) => b.length - a.length);
    return `${names} fell back to ${own.length > 1 ? 'merged pages' : 'a merged page'}: ${message}`;
  });
}

function tally({ passages, dropped }: Tally): string {
  const counts = `${passages.woven} woven in, ${passages.verbatim} verbatim, ${passages.merged} merged`;
  return reasons(dropped) ? `${counts}; statements dropped: ${reasons(dropped)}` : counts;
}

function reasons(dropped: Record<string, number>): string {
  return Object.entries(dropped)
    .sort()
    .map(([reason, count]) => `${count} (${reason})`)
    .join(', ');
}

function spending(usage: Usage): string {
  const repeats = `${usage.retries} retried, ${usage.continuations} continued`;
  const input = `${usage.inputTokens} tokens in (${usage.cachedTokens} cached)`;
  const output = `${usage.outputTokens} out (${usage.reasoningTokens} reasoning, ${usage.discardedTokens} discarded)`;
  return `${counted(usage.requests, 'request')} (${repeats}), ${input}, ${output}, ${Math.round(usage.seconds)} s`;
}

function skips(skipped: Skipped[]): string[] {
  const [faulty, plain] = [true, false].map((wanted) =>
    skipped.filter(
      ({ reason }) => ['unreadable', 'past-limit', 'binary'].includes(reason) === wanted,
    ),
  );
  const counts = [...groupBy(plain ?? [], (file) => file.reason)].map(
    ([reason, own]) => `${own.length} ${SKIPPED[reason]}`,
  );
  return [
    counts.length > 0 ? `Skipped: ${counts.join(', ')}.` : '',
    ...(faulty ?? []).map(
      ({ path, reason, detail }) => `Skipped ${path} (${SKIPPED[reason]}): ${detail}`,
    ),
  ];
}

function some(names: string[], most = MAX_NAMED): string {
  const rest = names.length > most ? ` and ${names.length - most} more` : '';
  return names.slice(0, most).join(', ') + rest;
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
