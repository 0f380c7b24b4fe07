import type { Host } from '../../host';
import { mapLinks, visibleText } from '../../markdown/links';
import { maskLiterals } from '../../markdown/mask';
import type { ChangedPage, PageReview, RoomReport, RoomStatus } from '../../reports';
import { diffLines } from '../../text/diff';
import { hash } from '../../util/hash';
import { distinct } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { applyEdits, compareText, matchesOf } from '../../util/strings';
import { type Change, kindOfChange } from '../../wiki/commit/changes';
import { MARKS } from '../../wiki/page/normal-form';
import { openPage, type StoredPage } from '../../wiki/page/page';
import { isDerived, noteKeyOf } from '../../wiki/page/state';
import { type Snapshot, takeSnapshot } from '../read/snapshot';
import { roomStatus } from '../report/status';
import type { Run } from '../run';
import { findWaiting, pagesOfChange, roomsOfChange } from './waiting';

/** Each change that waits, with its diff. It writes nothing. */
export async function showWaiting(host: Host, run: Run): Promise<PageReview[]> {
  const snapshot = await takeSnapshot(host, run);
  const waiting = await findWaiting(host, snapshot);
  const reviews = await mapInSlices(waiting.changes, host.clock, (change) => {
    const { old, now } = pagesOfChange(change, snapshot, waiting);
    return {
      id: versionOf(change),
      path: change.path,
      kind: kindOfChange(change),
      notes: changedNotes(old, now).map(snapshot.pathNow),
      diff: diffLines(textToRead(old), textToRead(now)),
    };
  });
  return reviews.sort((a, b) => compareText(a.path, b.path));
}

/** Names a change as it was shown, so that a later one is not accepted unseen. */
export function versionOf({ path, after }: Change): string {
  return hash(`${path}\n${after ?? ''}`);
}

/** A page as a reader sees it, without its citations and the lists that code adds. */
export function textToRead(stored: StoredPage | undefined): string {
  if (!stored) return '';
  const sections = openPage(stored).sections.filter((section) => !isDerived(section));
  const text = [`# ${stored.state.title}`, ...sections.map((section) => section.text)].join('\n');
  const marks = matchesOf(MARKS, maskLiterals(text)).map(({ 0: mark, index }) => ({
    from: index,
    to: index + mark.length,
    text: '',
  }));
  return mapLinks(applyEdits(text, marks), (link) => (link.embed ? undefined : visibleText(link)));
}

/** The notes of which the page gains or loses passages. */
function changedNotes(old?: StoredPage, now?: StoredPage): string[] {
  const refsOn = (page?: StoredPage) => new Set(page?.state.sections.flatMap((s) => s.covers));
  const onlyOn = (page?: StoredPage, other?: StoredPage) => {
    const theirs = refsOn(other);
    const keys = new Set([...refsOn(page)].filter((ref) => !theirs.has(ref)).map(noteKeyOf));
    return page?.state.notes.flatMap(({ key, path }) => (keys.has(key) ? path : [])) ?? [];
  };
  return distinct([...onlyOn(now, old), ...onlyOn(old, now)]).sort(compareText);
}

/** What waits, and the rooms with the state `review` where it is all that they lack. */
export async function withReview<T extends RoomStatus & Pick<RoomReport, 'failure'>>(
  host: Host,
  snapshot: Snapshot,
  rooms: T[],
): Promise<{ rooms: T[]; toReview?: ChangedPage[] }> {
  const waiting = await findWaiting(host, snapshot);
  const { changes, proposed } = waiting;
  if (changes.length === 0) return { rooms };
  const names = new Set(changes.flatMap((change) => roomsOfChange(change, snapshot, waiting)));
  const states = new Map(
    proposed.rooms
      .filter(({ name }) => names.has(name))
      .map((room) => [room.name, roomStatus(room, proposed).state]),
  );
  const isDone = ({ room, failure }: T) =>
    states.get(room) === 'current' || (states.get(room) === 'merged' && !failure);
  return {
    rooms: rooms.map((it) => (isDone(it) ? { ...it, state: 'review', failure: undefined } : it)),
    toReview: changes
      .map((change) => ({ path: change.path, kind: kindOfChange(change) }))
      .sort((a, b) => compareText(a.path, b.path)),
  };
}
