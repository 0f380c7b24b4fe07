import type { Host } from '../host';
import { Postponed } from '../llm/model';
import { flagsOf } from '../sources/classify';
import { isExtracted } from '../sources/extract/extractor';
import { kindOf } from '../sources/kinds';
import { isInUntickedFolder } from '../sources/pictures';
import { exclusionTest } from '../sources/read';
import { distinct } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { withPlainLineEnds } from '../util/strings';
import type { Snapshot } from './read/snapshot';

/**
 * Decides whether notes may be sent or written to a page, by what the user allows at that moment.
 * A snapshot alone would not do: a build can take hours, and a conversation longer.
 */
export class NoteGate {
  /** How often it has said no. */
  refusals = 0;
  /** For each note that was found not to opt out, its stamp at that time. */
  private readonly cleared = new Map<string, string>();

  /** Nothing passes until there is a snapshot, and nothing from outside its scope. */
  constructor(
    private readonly host: Host,
    public snapshot?: Pick<Snapshot, 'settings' | 'maySend'>,
  ) {}

  /** Rejects with `Postponed` if any of the notes is kept out. */
  readonly pass = async (notes: string[]): Promise<void> => {
    if (notes.length === 0 || (await this.allows(distinct(notes)))) return;
    this.refusals++;
    throw new Postponed('kept-out');
  };

  private async allows(paths: string[]): Promise<boolean> {
    const { host, snapshot } = this;
    if (!snapshot) return false;
    const gone = await mapInSlices(paths, host.clock, (path) => this.hasLeft(path));
    if (gone.includes(true)) return false;
    const isExcluded = await exclusionTest(host, snapshot.settings.exclusions);
    // A picture is agreed to along with the note that shows it.
    const isAgreed = (path: string) =>
      kindOf(path) === 'images'
        ? !isInUntickedFolder(path, host.consent)
        : snapshot.maySend(path) && !host.consent?.withholds(path);
    return paths.every((path) => !isExcluded(path) && isAgreed(path));
  }

  /** Whether it now opts out, or is gone: it may have been moved to a folder that is kept out. */
  private async hasLeft(path: string): Promise<boolean> {
    const { files } = this.host;
    const stamp = await files.stamp?.(path);
    if (files.stamp && stamp === undefined) return true;
    const hasProperties = !isExtracted(path) && kindOf(path) !== 'images';
    if (!hasProperties || (stamp && this.cleared.get(path) === stamp)) return false;
    const text = await files.read(path).catch(() => undefined);
    if (text === undefined || flagsOf(withPlainLineEnds(text)).wiki === false) return true;
    if (stamp) this.cleared.set(path, stamp);
    return false;
  }
}
