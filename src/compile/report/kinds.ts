import type { KindCount } from '../../reports';
import { KINDS } from '../../sources/kinds';
import type { Snapshot } from '../snapshot';

/** The kinds that there are in scope besides the text of notes, and whether they are read. */
export async function countKinds({ vault, settings, maySend }: Snapshot): Promise<KindCount[]> {
  const readable = (await vault.readable()).filter(({ note }) => maySend(note));
  return KINDS.flatMap((kind) => {
    const count = new Set(readable.filter((each) => each.kind === kind).map(({ path }) => path))
      .size;
    const isRead = settings.read.includes(kind);
    return count > 0 || isRead ? { kind, count, isRead } : [];
  });
}
