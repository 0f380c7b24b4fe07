import { chunkByWeight } from '../../util/lists';
import type { Protocol } from './protocol';

/** Room for what a vendor's format puts around the lines. */
const ENVELOPE_BYTES = 100;

/** Deals parcels into as few jobs as the vendor's limits allow, keeping their order. */
export function splitJobs<T extends { payload: object }>(
  parcels: T[],
  { mostLines, mostBytes }: Pick<Protocol, 'mostLines' | 'mostBytes'>,
): T[][] {
  const encoder = new TextEncoder();
  const bytesOf = ({ payload }: T) => encoder.encode(`${JSON.stringify(payload)}\n`).length;
  return chunkByWeight(parcels, mostBytes - ENVELOPE_BYTES, bytesOf, mostLines);
}
