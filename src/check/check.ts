import { isUnread } from '../compile/read/note-finder';
import { allShares } from '../compile/read/rooms';
import { type Snapshot, takeSnapshot } from '../compile/read/snapshot';
import { unreadablePagesWithOptedOut } from '../compile/read/unreadable-pages';
import { findWaiting, idOf } from '../compile/review/waiting';
import type { Run } from '../compile/run';
import type { Host } from '../host';
import { maskLiterals } from '../markdown/mask';
import { inWords, type InWords, message } from '../messages/message';
import type { Settings } from '../settings';
import { createResolver } from '../sources/resolve';
import { mapInSlices } from '../util/scheduler';
import { maskPage } from '../wiki/edits/mask';
import { COLLISION } from '../wiki/edits/merge';
import { SET_ASIDE } from '../wiki/edits/set-aside';
import { openPage, type Page } from '../wiki/page/page';
import { keysIn } from '../wiki/page/section';
import { deadLinks } from './dead-links';
import { finding, type Finding } from './findings';
import { losses } from './losses';
import { staleFindings, uncoveredNotes } from './stale';

/** The result of a check, and the CLI's `check --json` output. Fields are only ever added. */
export interface CheckReport {
  /** Whether there are no problems. Remarks and merged rooms do not count. */
  ok: boolean;
  /** Problems first. */
  findings: InWords<Finding>[];
  /** The rooms that have notes in a merged page. */
  mergedRooms: string[];
  /** The rooms and notes that are unticked, or wait after a move. They are not checked. */
  leftOut: string[];
}

/** Compares the pages' text with the notes, by code alone. `audited` adds the double check's findings. */
export async function check(
  host: Omit<Host, 'http'>,
  settings: Settings,
  scope?: Run['scope'],
  audited: Finding[] = [],
): Promise<CheckReport> {
  const { clock } = host;
  const snapshot = await takeSnapshot(host, { settings, scope, including: ['not-agreed'] });
  const resolve = createResolver(snapshot.vault.paths);
  const roomOf = new Map(
    snapshot.rooms.flatMap((room) => allShares(room).map(({ id }) => [id, room.name] as const)),
  );

  const waiting = new Set((await findWaiting(host, snapshot)).changes.map(idOf));

  const ofRooms = await mapInSlices(snapshot.rooms, clock, (room) =>
    uncoveredNotes(room, snapshot, clock),
  );
  const ofPages = await mapInSlices(snapshot.wiki.pagesThat('isChecked'), clock, async (stored) => {
    // The notes are masked, and the next build does the same to an older page.
    const page = stored.isFormat1 ? maskPage(openPage(stored)) : openPage(stored);
    const isRejected = stored.state.sections.some((section) => section.isRejected);
    return [
      ...staleFindings(stored, roomOf.get(stored.id), snapshot).map((it) =>
        it.kind === 'stale' && waiting.has(stored.id)
          ? { ...it, advice: message('fix-waiting') }
          : it,
      ),
      isRejected && finding('rejected', page.path, [], message('found-rejected')),
      ...collisions(page, snapshot),
      SET_ASIDE.test(stored.text) &&
        finding('collision', page.path, [], message('found-set-aside')),
      ...deadLinks(page, snapshot, resolve),
      ...(roomOf.has(stored.id) ? await losses(page, snapshot, resolve, clock) : []),
    ].filter((it) => it !== false);
  });

  const unreadable = (await unreadablePagesWithOptedOut(host, snapshot.vault)).map((path) =>
    finding('opted-out-unreadable', path, [], message('found-opted-out')),
  );

  const found = [fileFindings(snapshot), unreadable, ...ofRooms, ...ofPages, audited].flat();
  const problems = found.filter(({ severity }) => severity === 'problem');
  const remarks = found.filter(({ severity }) => severity === 'remark');
  const merged = snapshot.rooms.filter((room) =>
    room.merged.some(({ state }) => state.notes.length > 0),
  );
  return {
    ok: problems.length === 0,
    findings: inWords([...problems, ...remarks]),
    leftOut: snapshot.withheld.flatMap((it) => (it.reason === 'not-agreed' ? [] : it.path)),
    mergedRooms: merged.map((room) => room.name).sort(),
  };
}

function fileFindings({ wiki, onDisk, skipped }: Snapshot): Finding[] {
  return [
    ...[...onDisk.pages.values()].flatMap(({ path, damage }) => {
      const what = message(damage?.isMerged ? 'found-merged' : 'found-damaged-state');
      return damage ? finding('damaged-state', path, [], what) : [];
    }),
    ...wiki.damaged.map(({ path }) =>
      finding('damaged-state', path, [], message('found-damaged-state')),
    ),
    ...wiki.copies.map(({ path, original }) =>
      finding('duplicate', path, [], message('found-duplicate', { original })),
    ),
    ...skipped
      .filter(isUnread)
      .map(({ path, detail }) =>
        finding('unreadable', undefined, [path], message('found-unreadable', { detail })),
      ),
  ];
}

function collisions(page: Page, snapshot: Snapshot): Finding[] {
  return page.sections
    .filter(({ text }) => COLLISION.test(text) && COLLISION.test(maskLiterals(text)))
    .map((section) => {
      const keys = keysIn(section);
      const notes = page.state.notes.filter(({ key }) => keys.has(key));
      const { heading } = section;
      const what = heading
        ? message('found-collision', { heading })
        : message('found-collision-at-top');
      const paths = notes.map(({ path }) => snapshot.pathNow(path));
      return finding('collision', page.path, paths, what);
    });
}
