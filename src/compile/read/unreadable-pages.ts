import type { Host } from '../../host';
import { findLinks } from '../../markdown/links';
import { flagsOf } from '../../sources/classify';
import { legiblePart } from '../../sources/sort-files';
import type { Vault } from '../../sources/vault';
import { mapInSlices } from '../../util/scheduler';
import { noteName, withPlainLineEnds } from '../../util/strings';

/**
 * Pages that cite an opted-out note, but were saved in an encoding that the host cannot read. Writing
 * to one would destroy its other text, so the user has to be told.
 */
export async function unreadablePagesWithOptedOut(
  { files, clock }: Pick<Host, 'files' | 'clock'>,
  { optedOut, skipped }: Vault,
): Promise<string[]> {
  if (optedOut.size === 0) return [];
  // Only ASCII is legible there, and the note may have been moved since.
  const legibleName = (path: string) => noteName(path).replace(/[^ -~]|\?/g, '');
  const names = new Set([...optedOut].map(legibleName));
  const unreadable = skipped.filter(({ reason }) => reason === 'unreadable');
  const found = await mapInSlices(unreadable, clock, async ({ path }) => {
    const text = withPlainLineEnds((await files.read(path).catch(legiblePart)) ?? '');
    const links = flagsOf(text).isPage ? findLinks(text) : [];
    return links.some(({ target }) => names.has(legibleName(target))) ? path : [];
  });
  return found.flat();
}
