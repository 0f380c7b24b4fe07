import type { Host } from '../../host';
import { shortList } from '../../messages/amounts';
import { message, type Message } from '../../messages/message';
import type { Withheld } from '../../reports';
import { pathMatcher } from '../../sources/globs';
import { KeptOutRecord } from '../../sources/kept-out';
import { kindOf } from '../../sources/kinds';
import { exclusionTest } from '../../sources/read';
import type { NoteFile, Vault } from '../../sources/vault';
import { distinct, groupBy } from '../../util/lists';
import { compareText, foldersAbove } from '../../util/strings';
import { roomLabel } from '../../wiki/names';
import { RecordedCoverage } from '../../wiki/page/recorded-coverage';
import type { Wiki } from '../../wiki/wiki';
import type { Run } from '../run';

type Why = Pick<Withheld, 'reason' | 'path'>;

/** The notes that are not opted out, and that the user has not agreed to send either. */
export interface WithheldNotes {
  /** By the note's path. */
  why: ReadonlyMap<string, Why>;
  /** Records what is kept out now, for the next build. */
  remember: () => Promise<void>;
}

export async function findWithheld(
  host: Omit<Host, 'http'>,
  { settings, scope, confirmMoved = [] }: Run,
  vault: Vault,
  wiki: Wiki,
): Promise<WithheldNotes> {
  const record = await KeptOutRecord.read(host);
  const states = wiki.pagesThat('coversNotes').map((page) => page.state);
  let recorded: RecordedCoverage | undefined;
  let inUse: Set<string> | undefined;
  const coverage = () => (recorded ??= new RecordedCoverage(states));
  const unused = () => vault.notes.flatMap((file) => (coverage().isCurrent(file) ? [] : file.path));
  const isInUse = (folder: string) =>
    (inUse ??= new Set(
      states.flatMap(({ notes }) => notes.flatMap(({ path }) => foldersAbove(path))),
    )).has(folder);
  const moved = new Set(confirmMoved === true ? [] : await record.findMoved(unused, isInUse));

  const why = new Map<string, Why>();
  for (const { path } of moved.size > 0 || host.consent ? vault.notes : []) {
    const places = [path, ...foldersAbove(path)];
    const isConfirmed = confirmMoved === true || places.some((it) => confirmMoved.includes(it));
    // A part of a folder that moved may have been confirmed, and built, at an earlier time.
    const holds = (place: string) => moved.has(place) && (place === path || !coverage().has(path));
    const movedTo = isConfirmed ? undefined : places.findLast(holds);
    const chosen = host.consent?.withholds(path);
    if (movedTo && chosen?.reason !== 'unticked') why.set(path, { reason: 'moved', path: movedTo });
    else if (chosen) why.set(path, chosen);
  }

  async function remember(): Promise<void> {
    const isExcluded = await exclusionTest(host, settings.exclusions);
    const isOutOfRun = pathMatcher(scope?.exclude ?? []);
    // `wiki: false` moves with its note, and needs no record.
    const keptOut = new Map<string, string | undefined>(
      [...vault.optedOut].filter(isExcluded).map((path) => [path, undefined]),
    );
    for (const { path } of vault.notes) {
      const { reason, path: place } = why.get(path) ?? {};
      if (reason === 'unticked' || reason === 'moved' || (reason && record.has(path))) {
        keptOut.set(path, reason === 'moved' ? place : undefined);
      } else if (isOutOfRun(path)) keptOut.set(path, undefined);
    }
    await record.save(keptOut);
  }
  return { why, remember };
}

/** One entry for each choice that holds back any of these notes. */
export function countWithheld(files: NoteFile[], { why }: WithheldNotes): Withheld[] {
  const all = files.flatMap(({ path, room }) => {
    const own = why.get(path);
    return own ? { ...own, room } : [];
  });
  return [...groupBy(all, ({ reason, path }) => `${reason} ${path}`).values()]
    .flatMap((same) => {
      const rooms = distinct(same.map(({ room }) => room));
      return same
        .slice(0, 1)
        .map(({ reason, path }) => ({ reason, path, notes: same.length, rooms }));
    })
    .sort((a, b) => compareText(a.path, b.path));
}

export function withheldNotices(withheld: Withheld[]): Message[] {
  return [...groupBy(withheld, ({ reason }) => reason)].map(([reason, own]) => {
    const paths = own.map(({ path }) => path);
    return message(`withheld-${reason}`, {
      what: counted(paths),
      paths: shortList(paths.map(roomLabel)),
    });
  });
}

/** Such as "2 rooms and 1 note". */
function counted(paths: string[]): Message {
  const notes = paths.filter((path) => kindOf(path)).length;
  const rooms = paths.length - notes;
  if (rooms > 0 && notes > 0) return message('rooms-and-notes', { rooms, notes });
  return message(rooms > 0 ? 'count-rooms' : 'count-notes', { count: paths.length });
}
