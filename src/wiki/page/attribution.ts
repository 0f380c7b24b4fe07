import type { Page } from './page';
import { type Piece, splitPieces } from './pieces';
import type { Section } from './section';
import { fingerprintHash, fingerprintKeys } from './state';

export interface Attributed extends Piece {
  section: Section;
  /** The keys of the notes that it came from. Empty for structure and for the user's words. */
  keys: string[];
}

/** Every piece that stands on the page now, with the notes that it was written from. */
export function attribute(page: Page): Attributed[] {
  const keysByHash = new Map<string, Set<string>>();
  for (const fingerprint of page.sections.flatMap((section) => section.fingerprints)) {
    const keys = keysByHash.get(fingerprintHash(fingerprint)) ?? new Set();
    for (const key of fingerprintKeys(fingerprint)) keys.add(key);
    keysByHash.set(fingerprintHash(fingerprint), keys);
  }
  return page.sections.flatMap((section) =>
    splitPieces(section.text).map((piece) => ({
      ...piece,
      section,
      keys: [...(keysByHash.get(piece.hash) ?? [])],
    })),
  );
}
