import type { Activity } from '../llm/model';
import { duration, plural } from './amounts';

/** A shorter silence, in seconds, is not worth a word. */
const PAUSE = 2;

type Traffic = { requests: number; tokens: number; activity?: Activity };

/** The parts of a progress line that show that a build is alive. Call it again every second. */
export function trafficInWords({ requests, tokens, activity }: Traffic, now: number): string[] {
  return [
    plural(requests, 'request'),
    tokens > 0 ? plural(tokens, 'token') : '',
    activity ? activityInWords(activity, now) : '',
  ].filter(Boolean);
}

function activityInWords({ state, time }: Activity, now: number): string {
  const seconds = (now - time) / 1000;
  if (state === 'rate-limited') return `rate-limited for ${duration(Math.max(1, -seconds))}`;
  if (state === 'receiving' && seconds < PAUSE) return '';
  const what = state === 'retrying' ? 'retrying' : 'waiting for the model';
  return seconds < PAUSE ? what : `${what} (${duration(seconds)})`;
}
