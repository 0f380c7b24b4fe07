// The phrases that the summary and the log share.

import type { Usage } from '../../llm/model';
import { countsOf } from '../../notes/counts';
import { groupBy } from '../../notes/lists';
import { roomName } from '../../wiki/names';
import { count } from './amounts';
import type { BuildReport } from './report';

const MAX_NAMED = 5;
export const MAX_ROOMS = 20;

export const OUTCOMES: Record<BuildReport['outcome'], string> = {
  done: '',
  'fell-back': '',
  cancelled:
    'Cancelled. The next build goes on from here, and does not pay for finished requests again.',
  capped: 'Stopped at the limit on spending or requests. The next build goes on from here.',
  waiting: 'A batch job is running. Merged pages stand in until a later build collects it.',
};

export function headline({ changes, rooms, seconds, usage }: BuildReport): string {
  if (rooms.length === 0 && changes.length === 0) return 'There are no notes to build from.';
  if (changes.length === 0) return 'No page was changed.';
  const kinds = [...countsOf(changes.map((change) => change.kind))];
  const pages = kinds.map(([kind, times]) => `${count(times, 'page')} ${kind}`).join(', ');
  return `${pages}, with ${count(usage.total.requests, 'request')} in ${Math.round(seconds)} s.`;
}

/** One line for each cause, however many rooms it struck. */
export function failures({ rooms }: BuildReport): string[] {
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

export function reasons(dropped: Record<string, number>): string {
  return Object.entries(dropped)
    .sort()
    .map(([reason, times]) => `${times} (${reason})`)
    .join(', ');
}

export function spendingLines({ usage }: BuildReport): string[] {
  return [
    usage.plan.requests > 0 ? `Planning: ${spending(usage.plan)}.` : '',
    usage.write.requests > 0 ? `Writing: ${spending(usage.write)}.` : '',
  ].filter(Boolean);
}

function spending(usage: Usage): string {
  const repeats = `${usage.retries} retried, ${usage.continuations} continued`;
  const input = `${usage.inputTokens} tokens in (${usage.cachedTokens} cached)`;
  const output = `${usage.outputTokens} out (${usage.reasoningTokens} reasoning, ${usage.discardedTokens} discarded)`;
  return `${count(usage.requests, 'request')} (${repeats}), ${input}, ${output}, ${Math.round(usage.seconds)} s`;
}

export function some(names: string[], most = MAX_NAMED): string {
  const rest = names.length > most ? ` and ${names.length - most} more` : '';
  return names.slice(0, most).join(', ') + rest;
}
