import type { Run } from '../compile/run';
import { isUnread, pagesOf, type Snapshot, takeSnapshot } from '../compile/snapshot';
import type { Host } from '../host';
import { maskLiterals } from '../markdown/mask';
import { inWords } from '../messages/message';
import type { Settings } from '../settings';
import { createResolver } from '../sources/resolve';
import { COLLISION } from '../wiki/edits/merge';
import { openPage, type Page } from '../wiki/page/page';
import { keysIn } from '../wiki/page/section';
import { deadLinks } from './dead-links';
import { finding, type Finding } from './findings';
import { lagging, uncoveredNotes } from './lag';
import { losses } from './losses';

export type { Finding };

/** The result of a check, and the CLI's `check --json` output. Fields are only ever added. */
export interface CheckReport {
  /** Whether there are no problems. Remarks and merged rooms do not count. */
  ok: boolean;
  /** Problems first. */
  findings: Finding[];
  /** The rooms that have notes in a merged page. */
  mergedRooms: string[];
}

/** Holds the pages' text against the notes. It needs no model, and writes nothing. */
export async function check(
  host: Pick<Host, 'files' | 'clock'>,
  settings: Settings,
  scope?: Run['scope'],
): Promise<CheckReport> {
  const snapshot = await takeSnapshot(host, { settings, scope });
  const resolve = createResolver(snapshot.vault.paths);
  const roomOf = new Map(
    snapshot.rooms.flatMap((room) => pagesOf(room).map(({ id }) => [id, room.name] as const)),
  );

  const found = [fileFindings(snapshot)];
  for (const room of snapshot.rooms) found.push(await uncoveredNotes(room, snapshot, host.clock));
  for (const stored of snapshot.wiki.pagesThat('isChecked')) {
    const page = openPage(stored);
    found.push(
      lagging(stored, roomOf.get(stored.id), snapshot),
      collisions(page, snapshot),
      deadLinks(page, snapshot, resolve),
      roomOf.has(stored.id) ? await losses(page, snapshot, resolve, host.clock) : [],
    );
    await host.clock.yieldToUi();
  }

  const problems = found.flat().filter(({ severity }) => severity === 'problem');
  const remarks = found.flat().filter(({ severity }) => severity === 'remark');
  const merged = snapshot.rooms.filter((room) =>
    room.merged.some(({ state }) => state.notes.length > 0),
  );
  return {
    ok: problems.length === 0,
    findings: [...problems, ...remarks],
    mergedRooms: merged.map((room) => room.name).sort(),
  };
}

function fileFindings({ wiki, skipped }: Snapshot): Finding[] {
  return [
    ...wiki.damaged.map(({ path }) =>
      finding('damaged-state', path, [], 'Its state line is missing or altered.'),
    ),
    ...wiki.copies.map(({ path, original }) =>
      finding('duplicate', path, [], `It is a copy of ${original}, and is never updated.`),
    ),
    ...skipped
      .filter(isUnread)
      .map(({ path, detail }) =>
        finding('unreadable', undefined, [path], `Not checked: ${inWords(detail)}`),
      ),
  ];
}

function collisions(page: Page, snapshot: Snapshot): Finding[] {
  return page.sections
    .filter(({ text }) => text.includes(COLLISION) && maskLiterals(text).includes(`> ${COLLISION}`))
    .map((section) => {
      const keys = keysIn(section);
      const notes = page.state.notes.filter(({ key }) => keys.has(key));
      const where = section.heading ? `under “${section.heading}”` : 'at the top';
      const paths = notes.map(({ path }) => snapshot.pathNow(path));
      return finding('collision', page.path, paths, `Your edit and the notes collide ${where}.`);
    });
}
