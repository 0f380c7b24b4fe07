import * as z from 'zod/mini';
import { type Consent, folderOf, foldersAbove } from '../index';

const paths = z.array(z.string());

/** The plugin's record of the preview's ticks, as data.json holds it. */
export const roomChoicesSchema = z.object({
  /** Folders, and single notes, that stay out with all that is beneath them. */
  untickedRooms: z.catch(paths, []),
  /** Those that were ticked again beneath an unticked folder. */
  retickedRooms: z.catch(paths, []),
  /** By host: the folders that may be sent there, and those beneath them that may not. */
  agreedRooms: z.catch(z.record(z.string(), z.object({ folders: paths, except: paths })), {}),
  /** Set from when damaged settings lost the user's limits, until the rooms are chosen again. */
  limitsLost: z.catch(z.boolean(), false),
});
export type SavedRoomChoices = z.infer<typeof roomChoicesSchema>;

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/**
 * A yes or no for each path: that of the nearest marked folder. A mark on the vault's top holds only
 * for the notes directly in it.
 */
class Marks {
  private readonly marks: Map<string, boolean>;

  constructor(
    private readonly unmarked: boolean,
    yes: string[] = [],
    no: string[] = [],
  ) {
    this.marks = new Map([
      ...yes.map((path) => [path, true] as const),
      ...no.map((path) => [path, false] as const),
    ]);
  }

  list(value: boolean): string[] {
    return [...this.marks].flatMap(([path, mark]) => (mark === value ? path : [])).sort();
  }

  /** The marked path that decides for this one. */
  nearest(path: string, isNote = false): string | undefined {
    const above = isNote && !folderOf(path) ? [''] : foldersAbove(path);
    return [path, ...above].find((place) => this.marks.has(place));
  }

  at(path: string, isNote = false): boolean {
    const place = this.nearest(path, isNote);
    return place === undefined ? this.unmarked : this.marks.get(place) === true;
  }

  /** A no also takes back each yes beneath it. */
  set(path: string, value: boolean, isNote = false): void {
    if (!value && this.at(path, isNote)) {
      for (const place of this.list(true)) if (isWithin(place, path)) this.marks.delete(place);
    }
    this.marks.delete(path);
    if (this.at(path, isNote) !== value) this.marks.set(path, value);
  }

  /** Sets outer folders first. Those of the `unseen` that have a no keep it. */
  setAll(rows: Tick[], unseen: string[]): void {
    const kept = unseen.filter((path) => !this.at(path)).map((path) => ({ path, isTicked: false }));
    const all: Tick[] = [...kept, ...rows].sort((a, b) => a.path.length - b.path.length);
    for (const { path, isTicked, isNote } of all) this.set(path, isTicked, isNote);
  }

  /** Renames the marks at and beneath a path. A no that is there already, as after a sync, stays. */
  move(from: string, to: string): void {
    for (const [path, value] of [...this.marks].filter(([place]) => isWithin(place, from))) {
      const moved = to + path.slice(from.length);
      this.marks.delete(path);
      this.marks.set(moved, value && this.marks.get(moved) !== false);
    }
  }
}

/** One row of the preview. */
export interface Tick {
  path: string;
  isTicked: boolean;
  isNote?: boolean;
}

/** Which rooms are ticked, and to which hosts the user has agreed to send them. */
export class RoomChoices {
  private readonly ticks: Marks;
  private readonly agreed: Map<string, Marks>;
  limitsLost: boolean;

  constructor(saved: SavedRoomChoices) {
    this.ticks = new Marks(true, saved.retickedRooms, saved.untickedRooms);
    this.agreed = new Map(
      Object.entries(saved.agreedRooms).map(([host, { folders, except }]) => [
        host,
        new Marks(false, folders, except),
      ]),
    );
    this.limitsLost = saved.limitsLost;
  }

  toSave(): SavedRoomChoices {
    const byHost = [...this.agreed].map(
      ([host, marks]) => [host, { folders: marks.list(true), except: marks.list(false) }] as const,
    );
    return {
      untickedRooms: this.ticks.list(false),
      retickedRooms: this.ticks.list(true),
      agreedRooms: Object.fromEntries(byHost),
      limitsLost: this.limitsLost,
    };
  }

  isTicked(path: string, isNote?: boolean): boolean {
    return this.ticks.at(path, isNote);
  }

  /** Without a `host`, nothing is sent or no agreement is needed, and only the ticks count. */
  withholds(note: string, host?: string): ReturnType<Consent['withholds']> {
    if (!this.ticks.at(note, true)) {
      return { reason: 'unticked', path: this.ticks.nearest(note, true) ?? note };
    }
    const marks = host === undefined ? undefined : this.agreed.get(host);
    if (host === undefined ? !this.limitsLost : marks?.at(note, true)) return undefined;
    const place = marks?.nearest(note, true);
    return { reason: 'not-agreed', path: place === note ? note : folderOf(note) };
  }

  /**
   * Takes in a preview's rows. A tick covers what is created beneath it later, but not what is
   * there already and was not shown: the `unseen` rooms, and the folders that are not rooms now.
   */
  choose(rows: Tick[], unseen: { rooms: string[]; folders: string[] }, host?: string): void {
    if (host !== undefined && !this.agreed.has(host)) this.agreed.set(host, new Marks(false));
    this.ticks.setAll(rows, unseen.rooms);
    for (const [name, marks] of this.agreed) {
      const own = rows.map((row) => ({
        ...row,
        isTicked: row.isTicked && (name === host || marks.at(row.path, row.isNote)),
      }));
      marks.setAll(own, [...unseen.rooms, ...unseen.folders]);
    }
  }

  /** Makes a folder one that is asked about. */
  withdrawAgreement(folder: string): void {
    for (const marks of this.agreed.values()) if (marks.at(folder)) marks.set(folder, false);
  }

  untick(path: string, isNote: boolean): void {
    this.ticks.set(path, false, isNote);
  }

  /** Makes the choices follow a note or a folder. What was unticked, or moves there, is unticked. */
  follow(from: string, to: string, isNote: boolean): void {
    const isRenamed = folderOf(from) === folderOf(to);
    const wasTicked = this.ticks.at(from, isNote);
    const isTickedThere = isRenamed || this.ticks.at(to, isNote);
    this.ticks.move(from, to);
    if (!wasTicked || !isTickedThere) this.ticks.set(to, false, isNote);
    for (const marks of this.agreed.values()) {
      const was = marks.at(from, isNote);
      marks.move(from, to);
      // A note that is filed in a folder is agreed to like one that is written there.
      if (!isNote) marks.set(to, was);
    }
  }
}
