import type { Clock } from '../host';
import { mapInSlices } from '../util/scheduler';
import { mayHaveFacts } from './extract/facts';
import { kindOf } from './kinds';
import { type KnownFiles, picturesIn } from './pictures';
import { whyNoNote } from './sort-files';
import type { Readable } from './vault';

/** What the vault holds of each kind, whether that is read or not. No further file is opened. */
export async function findReadable(
  notes: { path: string; text: string }[],
  { listing, resolve }: KnownFiles,
  clock: Clock,
): Promise<Readable[]> {
  const inNotes = await mapInSlices(notes, clock, ({ path, text }): Readable[] => [
    ...(mayHaveFacts(text) ? [{ kind: 'properties' as const, path, note: path }] : []),
    ...picturesIn(path, text, resolve)
      .filter((picture) => !listing.isExcluded(picture))
      .map((picture) => ({ kind: 'images' as const, path: picture, note: path })),
  ]);
  const files = [...listing.paths].flatMap((path) => {
    const kind = kindOf(path);
    if (kind === undefined || kind === 'markdown' || kind === 'images') return [];
    return listing.isExcluded(path) || whyNoNote(path, listing) ? [] : { kind, path, note: path };
  });
  return [...inNotes.flat(), ...files];
}
