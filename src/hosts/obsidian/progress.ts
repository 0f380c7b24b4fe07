import { duration, percent, type Progress, say, trafficInWords } from '../../index';

/** What a running build is doing, in one line. */
export function progressLine(progress: Progress): string {
  const { phase, done, secondsLeft, job } = progress;
  if (phase === 'reading' || phase === 'linking') return say(`progress-${phase}`);
  if (phase === 'waiting' && job) return say(`progress-job-${job.state}`, job);
  return [
    say('progress-building', { percent: percent(done) }),
    ...trafficInWords(progress, Date.now()),
    ...(secondsLeft === undefined ? [] : [say('progress-left', { time: duration(secondsLeft) })]),
  ].join(' · ');
}
