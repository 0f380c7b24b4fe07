import type { Activity } from '../llm/model';
import { duration } from './amounts';
import { say } from './message';

/** A shorter silence, in seconds, is not worth a word. */
const PAUSE = 2;

type Traffic = { requests: number; tokens: number; activity?: Activity };

/** The parts of a progress line that show that a build is alive. Call it again every second. */
export function trafficInWords({ requests, tokens, activity }: Traffic, now: number): string[] {
  return [
    say('count-requests', { count: requests }),
    tokens > 0 ? say('count-tokens', { count: tokens }) : '',
    activity ? activityInWords(activity, now) : '',
  ].filter(Boolean);
}

function activityInWords({ state, time }: Activity, now: number): string {
  const seconds = (now - time) / 1000;
  if (state === 'rate-limited')
    return say('traffic-rate-limited', { time: duration(Math.max(1, -seconds)) });
  if (state === 'receiving' && seconds < PAUSE) return '';
  const activity = say(state === 'retrying' ? 'traffic-retrying' : 'traffic-waiting');
  return seconds < PAUSE ? activity : say('traffic-since', { activity, time: duration(seconds) });
}
