import type { Clock } from '../host';

/** The local date and time, as `YYYY-MM-DD HH:mm`. */
export function timestamp(clock: Pick<Clock, 'now'>): string {
  const now = new Date(clock.now());
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace('T', ' ');
}

export function today(clock: Pick<Clock, 'now'>): string {
  return timestamp(clock).slice(0, 10);
}
