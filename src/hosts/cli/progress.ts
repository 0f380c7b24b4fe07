import { duration, plural, type Progress, roomName } from '../../index';

const BAR_WIDTH = 20;

export function progressLine(progress: Progress): string {
  if (progress.phase === 'reading') return 'Reading the notes…';
  if (progress.phase === 'linking') return 'Linking the pages…';
  if (progress.phase === 'waiting' && progress.job) return jobLine(progress.job);

  const done = Math.min(1, Math.max(0, progress.done));
  const bar = '█'.repeat(Math.floor(done * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  const building = progress.rooms.filter(({ state }) => state === 'building');
  return [
    `${bar} ${Math.floor(done * 100)}%`,
    plural(progress.requests, 'request'),
    progress.secondsLeft ? `about ${duration(progress.secondsLeft)} left` : '',
    building.map(({ room }) => roomName(room)).join(', '),
  ]
    .filter(Boolean)
    .join(' · ');
}

function jobLine({ state, done, total }: NonNullable<Progress['job']>): string {
  return {
    submitted: `Batch job submitted (${plural(total, 'request')}). It can take 24 hours.`,
    'in-progress': `Batch job in progress (${done} of ${total}).`,
    completed: 'Batch job completed.',
  }[state];
}
