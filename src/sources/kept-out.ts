// An exclusion names a path, and so lets go of a note that is moved while nobody watches. So each
// build records hashes of the notes that are kept out, by which the next one knows them anywhere.

import * as z from 'zod/mini';
import type { Host } from '../host';
import { readStored, versioned } from '../stored';
import { hash } from '../util/hash';
import { append, countsOf, distinct, ranked } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { folderOf, foldersAbove } from '../util/strings';

const NAME = 'kept-out.json';
/** How many of a note's lines stand for it. */
const SAMPLE = 8;
/** Shorter lines are the same in many notes. */
const SHORTEST_LINE = 12;

const entrySchema = z.object({
  path: z.string(),
  stamp: z.optional(z.string()),
  whole: z.string(),
  /** The lowest hashes of its lines, most of which an edit leaves as they are. */
  lines: z.array(z.string()),
  /** Set while it waits to be confirmed: its own path, or the folder that came along with it. */
  movedTo: z.optional(z.string()),
});
type Entry = z.infer<typeof entrySchema>;

type Disk = Pick<Host, 'files' | 'store' | 'clock'>;

/** The notes that were kept out at the last build. */
export class KeptOutRecord {
  static async read(disk: Disk): Promise<KeptOutRecord> {
    const stored = await readStored(disk.store, NAME, z.object({ notes: z.array(entrySchema) }));
    return new KeptOutRecord(disk, new Map(stored?.notes.map((entry) => [entry.path, entry])));
  }

  private constructor(
    private readonly disk: Disk,
    private readonly entries: Map<string, Entry>,
  ) {}

  has(path: string): boolean {
    return this.entries.has(path);
  }

  /**
   * The notes and folders where they have turned up, and have not been confirmed since. `unused`
   * are the notes that the wiki does not have as they are, and `isInUse` tells a folder it draws on.
   */
  async findMoved(unused: () => string[], isInUse: (folder: string) => boolean): Promise<string[]> {
    const { clock } = this.disk;
    const entries = [...this.entries.values()];
    const lost = (await mapInSlices(entries, clock, (entry) => this.ifLost(entry))).flat();
    const isLost = new Set(lost);
    const places = entries.flatMap((entry) => (isLost.has(entry) ? [] : (entry.movedTo ?? [])));
    if (lost.length === 0) return distinct(places);

    const originOf = matcher(lost, entries);
    const [had, left] = [entries, lost].map((list) =>
      countsOf(list.flatMap(({ path }) => foldersAbove(path))),
    );
    const hasMoved = (folder: string) => (left?.get(folder) ?? 0) > (had?.get(folder) ?? 0) / 2;
    await mapInSlices(unused(), clock, async (path) => {
      let [from, to] = [originOf(await this.describe(path, Infinity))?.path, path];
      if (from === undefined) return;
      // A folder that moved also holds the notes that were written in it since the last build.
      while (hasMoved(folderOf(from)) && folderOf(to) && !isInUse(folderOf(to))) {
        [from, to] = [folderOf(from), folderOf(to)];
      }
      places.push(to);
    });
    return distinct(places);
  }

  /** Replaces the record with these notes, each with its `movedTo`. */
  async save(notes: Map<string, string | undefined>): Promise<void> {
    const entries = await mapInSlices(notes, this.disk.clock, async ([path, movedTo]) => {
      const entry = await this.current(path);
      return entry ? { ...entry, movedTo } : [];
    });
    const text = versioned({ notes: entries.flat() });
    if (text !== versioned({ notes: [...this.entries.values()] }))
      await this.disk.store.write(NAME, text);
  }

  /** Its path may be taken by another note, as when a daily note is made again. */
  private async ifLost(entry: Entry): Promise<Entry[]> {
    const now = await this.current(entry.path);
    return now === entry || matcher([entry], [])(now) ? [] : [entry];
  }

  private async current(path: string): Promise<Entry | undefined> {
    const known = this.entries.get(path);
    const isSame = known?.stamp && known.stamp === (await this.disk.files.stamp?.(path));
    return isSame ? known : this.describe(path, SAMPLE);
  }

  private async describe(path: string, count: number): Promise<Entry | undefined> {
    const { files } = this.disk;
    const stamp = await files.stamp?.(path);
    // A file that is not text is known by its name, size and time, which a move leaves alone.
    const label = stamp && `${path.slice(folderOf(path).length)} ${stamp}`;
    const text = /\.md$/i.test(path) ? await files.read(path).catch(() => label) : label;
    if (!text?.trim()) return undefined;
    const lines = text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
    const hashes = lines
      .filter((line) => line.length >= SHORTEST_LINE)
      .map((line) => hash(line, 8));
    const lowest = distinct(hashes).sort().slice(0, count);
    return { path, stamp, whole: hash(lines.join('\n')), lines: lowest };
  }
}

/** Finds the entry of which a note has all, or half the lines that none of the `others` shares. */
function matcher(entries: Entry[], others: Entry[]) {
  const shared = countsOf(others.flatMap(({ lines }) => lines));
  const ownLines = ({ lines }: Entry) => lines.filter((line) => (shared.get(line) ?? 1) === 1);
  const byWhole = new Map(entries.map((entry) => [entry.whole, entry]));
  const byLine = new Map<string, Entry[]>();
  for (const entry of entries) for (const line of ownLines(entry)) append(byLine, line, entry);
  return (note: Entry | undefined): Entry | undefined => {
    const votes = ranked(note?.lines.flatMap((line) => byLine.get(line) ?? []) ?? []);
    const alike = votes.find(([entry, count]) => count >= ownLines(entry).length / 2);
    return note && (byWhole.get(note.whole) ?? alike?.[0]);
  };
}
