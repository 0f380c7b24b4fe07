import type { Parcel } from './courier';
import type { Protocol } from './protocol';

/** Room for what a vendor's format puts around the lines. */
const ENVELOPE_BYTES = 100;

/** Deals parcels into as few jobs as the vendor's limits allow, keeping their order. */
export function splitJobs<T extends Pick<Parcel, 'payload'>>(
  parcels: T[],
  limits: Pick<Protocol, 'mostLines' | 'mostBytes'>,
) {
  const encoder = new TextEncoder();
  const jobs: T[][] = [];
  let bytes = 0;
  for (const parcel of parcels) {
    const size = encoder.encode(JSON.stringify(parcel.payload)).length + 1;
    const job = jobs.at(-1);
    if (job && job.length < limits.mostLines && bytes + size <= limits.mostBytes) {
      job.push(parcel);
      bytes += size;
    } else {
      jobs.push([parcel]);
      bytes = ENVELOPE_BYTES + size;
    }
  }
  return jobs;
}
