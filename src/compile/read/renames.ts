import type { Clock } from '../../host';
import type { Note } from '../../sources/note';
import type { Vault } from '../../sources/vault';
import { append, ranked } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { noteName } from '../../util/strings';
import { pathId } from '../../wiki/page/note-paths';
import { RecordedCoverage } from '../../wiki/page/recorded-coverage';
import { linkedPaths } from '../../wiki/page/state';
import type { Wiki } from '../../wiki/wiki';

const RENAMED_SHARE = 1 / 2;
/** Lower, since taking a deleted note for an opted-out one costs only its undo. */
const OPTED_OUT_SHARE = 1 / 4;

/**
 * Finds where the notes that the pages record have gone, as old path to new. A note is recognised
 * by its text, or by a share of its passages, also where it has been opted out by moving it.
 */
export async function findRenames(
  vault: Vault,
  wiki: Wiki,
  clock: Clock,
): Promise<Map<string, string>> {
  const states = [...wiki.pages.values(), ...wiki.copies].map((page) => page.state);
  const records = states.flatMap((state) => state.notes);
  const missing = records.filter((record) => !vault.paths.has(record.path));
  // A page whose links Obsidian rewrote knows the old path only by its id.
  const byId = new Map(missing.map((record) => [pathId(record.path), record]));
  const lost = new Map([...byId.values()].map((record) => [record.path, record]));
  const renames = new Map<string, string>();
  if (lost.size === 0) return renames;

  const covered = wiki.pagesThat('coversNotes').flatMap((page) => page.state.notes);
  const recorded = new Set(covered.map((record) => record.path));
  const unknown = new Set(vault.notes.filter((file) => !recorded.has(file.path)));
  const match = (from: string | undefined, to: string) => {
    const found = from !== undefined && lost.delete(from);
    if (found) renames.set(from, to);
    return found;
  };

  // Equal notes are told apart by their names, where those stayed.
  for (const name of [noteName, () => '']) {
    const byText = new Map<string, string[]>();
    for (const { path, hash } of lost.values()) append(byText, hash + name(path), path);
    for (const file of unknown) {
      if (match(byText.get(file.hash + name(file.path))?.pop(), file.path)) unknown.delete(file);
    }
  }

  const written = new RecordedCoverage(states);
  const holders = new Map<string, string[]>();
  for (const path of lost.keys()) {
    for (const passage of written.passagesOf(path)) append(holders, passage, path);
  }
  const formerPath = (note: Note | undefined, share: number) => {
    const votes = note?.passages.flatMap(({ hash }) => holders.get(hash) ?? []) ?? [];
    const [path = '', shared = 0] = ranked(votes.filter((each) => lost.has(each)))[0] ?? [];
    return shared > written.passagesOf(path).size * share ? path : undefined;
  };
  await mapInSlices(unknown, clock, (file) => {
    if (lost.size > 0) match(formerPath(file.parse(), RENAMED_SHARE), file.path);
  });
  await mapInSlices(vault.optedOut, clock, async (path) => {
    if (lost.size > 0) match(formerPath(await vault.peek(path), OPTED_OUT_SHARE), path);
  });
  for (const path of [...missing.map((record) => record.path), ...records.flatMap(linkedPaths)]) {
    const now = renames.get(byId.get(pathId(path))?.path ?? '');
    if (now !== undefined) renames.set(path, now);
  }
  return renames;
}
