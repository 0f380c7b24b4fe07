import { groupBy } from '../../util/lists';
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
  const fingerprints = page.sections.flatMap((section) => section.fingerprints);
  const byHash = groupBy(fingerprints, fingerprintHash);
  return page.sections.flatMap((section) =>
    splitPieces(section.text).map((piece) => ({
      ...piece,
      section,
      keys: [...new Set(byHash.get(piece.hash)?.flatMap(fingerprintKeys))],
    })),
  );
}
