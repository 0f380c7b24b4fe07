import { createHash } from 'node:crypto';

/** The bundles for Node have this in place of the portable one, which takes ten times as long. */
export function sha256(text: string): Uint8Array {
  return createHash('sha256').update(text).digest();
}
