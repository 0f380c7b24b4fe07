import type { Host } from '../../host';
import type { Outline } from '../../reports';
import type { Passage } from '../../sources/note';
import { mapInSlices } from '../../util/scheduler';
import { refsCovered, sourcesByRef } from '../read/refs';
import { takeSnapshot } from '../read/snapshot';
import type { Run } from '../run';

/** Each passage under the page that is its home. One that was edited since the build has none. */
export async function outline(host: Host, run: Run): Promise<Outline> {
  const { wiki, usableFile } = await takeSnapshot(host, run);
  const placed = new Set<Passage>();
  const homes = [...wiki.pagesThat('isWritten'), ...wiki.pagesThat('copiesNotes')];
  const pages = await mapInSlices(homes, host.clock, async ({ path, state }) => {
    const notes = await mapInSlices(
      state.notes,
      host.clock,
      (record) => [record.key, usableFile(record)?.parse()] as const,
    );
    const byRef = sourcesByRef(notes);
    const passages = refsCovered(state.sections).flatMap((ref) => {
      const { note, passage } = byRef.get(ref) ?? {};
      if (!note || !passage || placed.has(passage)) return [];
      placed.add(passage);
      return { note: note.path, text: passage.text };
    });
    return { path, title: state.title, passages };
  });
  return { pages: pages.filter(({ passages }) => passages.length > 0) };
}
