// A merge can keep one device's text with the other's state, so that it looks like a hand edit. What
// this device's last build did to the page, which is kept for undo, tells the two apart.

import type { Note } from '../../sources/note';
import type { Change } from '../../wiki/commit/changes';
import { contentOf, openPage, type Page, type StoredPage } from '../../wiki/page/page';
import { hashesIn, type Piece } from '../../wiki/page/pieces';
import { type MatchedPiece, matchPieces, type Section } from '../../wiki/page/section';
import type { SectionLine } from '../../wiki/page/section-line';
import { fingerprintHash, fingerprintKeys } from '../../wiki/page/state';
import { readState, sectionLinesOf } from '../../wiki/page/state-line';

/** A page before and after this device's last build. */
export class LastChange {
  /** The pieces that we wrote in either, by hash. */
  readonly pieces = new Map<string, Piece>();
  /** The hashes of those that were the user's afterwards. */
  readonly handEdits = new Set<string>();

  static of({ id, path }: StoredPage, history: Change[]): LastChange | undefined {
    const change = history.find((each) => each.path === path);
    const [before, after] = [change?.before, change?.after].map((text = '') => {
      const stored = readState({ path, text });
      return typeof stored === 'string' ? undefined : openPage({ id, path, text, ...stored });
    });
    return before && after && new LastChange(before, after);
  }

  private constructor(
    readonly before: Page,
    readonly after: Page,
  ) {
    for (const section of [...contentOf(before), ...after.sections]) {
      for (const { piece, fingerprint } of matchPieces(section)) {
        if (fingerprint) this.pieces.set(piece.hash, piece);
        else if (after.sections.includes(section)) this.handEdits.add(piece.hash);
      }
    }
  }

  /** This device's lines for pieces that stand in `text`, and that none of the page's `lines` has. */
  lostLines(text: string, lines: SectionLine[]): SectionLine[] {
    const unclaimed = new Set(hashesIn(text));
    for (const { record, isIntact } of lines)
      for (const each of isIntact ? record.fingerprints : [])
        unclaimed.delete(fingerprintHash(each));
    const isUnclaimed = (fingerprint: string) =>
      fingerprintKeys(fingerprint).length > 0 && unclaimed.has(fingerprintHash(fingerprint));
    const stored = this.after.origin?.stored;
    return (stored ? sectionLinesOf(stored) : []).filter(
      ({ record }) => !record.role && record.fingerprints.some(isUnclaimed),
    );
  }

  /**
   * Whether a section with these lines holds words that are new since the build, though both devices
   * rewrote it and the merge did not keep their versions apart. A lead follows every other section.
   */
  isContested(section: Section, lines: SectionLine[], notes: ReadonlyMap<string, Note>): boolean {
    const { role, heading } = section;
    const [was, written] = [this.before, this.after].map((page) =>
      contentOf(page)
        .flatMap((own) => (own.heading === heading ? own.text : []))
        .join(),
    );
    const isOthers = (line: SectionLine) =>
      !this.hasLine(line) || line.notes.some(({ key, hash }) => notes.get(key)?.hash !== hash);
    const isNew = ({ piece: { hash }, fingerprint }: MatchedPiece) =>
      !fingerprint && !this.pieces.has(hash) && !this.handEdits.has(hash);
    return (
      !role &&
      was !== written &&
      lines.length === 1 &&
      (!heading || lines.some(isOthers)) &&
      matchPieces(section).some(isNew)
    );
  }

  /** Whether the build left a line that reads like this one. */
  hasLine({ record, notes }: SectionLine): boolean {
    const { sections, state } = this.after;
    return (
      sections.some(({ fingerprints }) => fingerprints.join() === record.fingerprints.join()) &&
      notes.every(({ key, hash }) =>
        state.notes.some((own) => own.key === key && own.hash === hash),
      )
    );
  }
}
