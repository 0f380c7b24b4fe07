import type { Host } from '../../host';
import type { Outline } from '../../reports';
import type { Passage } from '../../sources/note';
import { mapInSlices } from '../../util/scheduler';
import { takeSnapshot } from '../read/snapshot';
import type { Run } from '../run';

/** Each passage under the page that is its home. One that was edited since the build has none. */
export async function outline(host: Host, run: Run): Promise<Outline> {
  const { wiki, usableFile } = await takeSnapshot(host, run);
  const placed = new Set<Passage>();
  const homes = [...wiki.pagesThat('isWritten'), ...wiki.pagesThat('copiesNotes')];
  const pages = await mapInSlices(homes, host.clock, async ({ path, state }) => {
    const sources = await mapInSlices(state.notes, host.clock, (record) => {
      const file = usableFile(record);
      if (!file) return [];
      return file.parse().passages.map((p) => [record.key + p.hash, [file.path, p]] as const);
    });
    const byRef = new Map(sources.flat());
    const passages = state.sections
      .flatMap((section) => section.covers)
      .flatMap((ref) => {
        const [note, passage] = byRef.get(ref) ?? [];
        if (!note || !passage || placed.has(passage)) return [];
        placed.add(passage);
        return { note, text: passage.text };
      });
    return { path, title: state.title, passages };
  });
  return { pages: pages.filter(({ passages }) => passages.length > 0) };
}
