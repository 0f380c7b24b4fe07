import type { Clock } from '../host';
import type { Breaker } from './breaker';
import type { Meter } from './meter';
import type { Profile } from './profile';
import type { OpenWire } from './wire';

/** What the senders of one session share. */
export interface Context {
  clock: Clock;
  wire: OpenWire;
  profile: Profile;
  meter: Meter;
  breaker: Breaker;
  signal?: AbortSignal;
}
