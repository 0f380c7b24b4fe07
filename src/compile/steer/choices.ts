import { RoomWikiError } from '../../errors';
import type { Clock } from '../../host';
import { quoted, shortList } from '../../messages/amounts';
import { message, type Message } from '../../messages/message';
import type { Choice, PageShape } from '../../reports';
import { distinct, ranked } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { roomLabel, titleOf } from '../../wiki/names';
import {
  instructionHash,
  instructionIn,
  instructionOf,
  MAX_INSTRUCTION_LENGTH,
  setInstruction,
} from '../../wiki/page/instruction';
import {
  contentOf,
  openPage,
  type Page,
  type PageIdentity,
  type StoredPage,
} from '../../wiki/page/page';
import type { Section } from '../../wiki/page/section';
import { noteKeyOf, spansRooms } from '../../wiki/page/state';
import { pathsOf } from '../../wiki/render/draft';
import { pageKeyHash } from '../plan/former-pages';
import { asTitle, pagesCalled, pinOf } from '../plan/pins';
import { destinationKey, identityAt, otherNotesTitle, titleKey } from '../plan/placement';
import type { Snapshot } from '../read/snapshot';
import { finishTarget, movePassages, moveSections, sectionsByHeading } from './move';
import { passagesNaming } from './subject';

/** The pages that a choice changes, those that gain text first, and what to say of it. */
export interface ChoiceOutcome {
  pages: Page[];
  says: Message;
}

export function refuse(cause: Message): never {
  throw new RoomWikiError('usage', cause);
}

/** What a choice does to the pages. Throws a usage error if it cannot be made. */
export async function applyChoice(
  choice: Choice,
  snapshot: Snapshot,
  clock: Clock,
): Promise<ChoiceOutcome> {
  if ('subject' in choice) return gather(choice, snapshot, clock);
  const stored = findPage(choice.page, snapshot);
  if ('instruction' in choice) return instruct(stored, choice.instruction);
  if ('release' in choice) return release(stored);
  const { kind, isSubject, grouping } = stored.state;
  const identity = { kind, room: snapshot.roomOf(stored) ?? '', isSubject, grouping };
  const target =
    'into' in choice
      ? openPage(findPage(choice.into, snapshot, stored))
      : createPage({ ...identity, title: asTitle(choice.title) }, snapshot);
  return move(stored, choice.sections, target, snapshot);
}

/** What a host offers for choices. */
export async function pageShapes({ wiki, roomOf, rooms, settings }: Snapshot, clock: Clock) {
  const pages = await mapInSlices(wiki.pagesThat('isWritten'), clock, (page): PageShape => ({
    path: page.path,
    title: titleOf(page),
    room: roomOf(page),
    sections: [...sectionsByHeading(openPage(page)).keys()].filter(Boolean),
    instruction: instructionOf(page),
    isKept: page.state.isKept === true,
  }));
  return { pages, grouping: settings.grouping, rooms: rooms.map(({ name }) => name).sort() };
}

/** Of several pages with one name, that in the room of `near` is meant. */
function findPage(name: string, { wiki, roomOf }: Snapshot, near?: StoredPage): StoredPage {
  const named = pagesCalled(name, wiki);
  const exact = named.filter(({ path }) => path === name);
  const beside = named.filter((page) => near && page !== near && roomOf(page) === roomOf(near));
  const [page, other] = [exact, beside].find((pages) => pages.length > 0) ?? named;
  if (!page) refuse(message('no-such-page', { name }));
  if (other) refuse(message('several-pages', { name, paths: named.map(({ path }) => path) }));
  return page;
}

function createPage(identity: PageIdentity, { wiki, roomOf }: Snapshot): Page {
  if (!identity.title) refuse(message('no-title'));
  const namesake = wiki
    .pagesThat('isWritten')
    .find((page) => destinationKey(page.state, roomOf(page)) === destinationKey(identity));
  if (namesake) refuse(message('title-taken', { path: namesake.path }));
  return wiki.create(identity);
}

/** Without `headings`, the whole page is merged into the target. */
function move(
  stored: StoredPage,
  headings: string[] | undefined,
  target: Page,
  snapshot: Snapshot,
): ChoiceOutcome {
  const { settings, wiki, roomOf } = snapshot;
  if (target.id === stored.id) refuse(message('same-page', { path: stored.path }));
  const targetRoom = target.origin ? roomOf(target.origin.stored) : roomOf(stored);
  if (settings.grouping === 'folders' && targetRoom !== roomOf(stored))
    refuse(message('rooms-differ', { from: titleOf(stored), to: titleOf(target) }));

  const page = openPage(stored);
  const chosen = headings ? sectionsUnder(headings, page, snapshot) : contentOf(page);
  // Otherwise a rebuild could plan the rest of it onto the target, and so undo a split.
  if (page.state.title !== otherNotesTitle(page.state.room)) page.state.isKept = true;
  const rest = moveSections(page, chosen, target, snapshot);
  const names = { from: titleOf(stored), to: titleOf(target) };
  if (headings && rest.state.kind !== 'redirect') {
    const pages = [finishTarget(target, false, snapshot), rest];
    return { pages, says: message('sections-move', { ...names, headings: quoted(headings) }) };
  }

  const replaces = [target.state.replaces, stored.state.replaces, pageKeyHash(stored.state)];
  target.state.replaces = distinct(replaces.flatMap((each) => each ?? []));
  if (target.state.partOf === stored.id) target.state.partOf = undefined;
  const parts = wiki
    .pagesThat('isWritten')
    .filter(({ id, state }) => state.partOf === stored.id && id !== target.id)
    .map(openPage);
  for (const part of parts) part.state.partOf = target.state.partOf ?? target.id;
  const pages = [finishTarget(target, spansRooms(stored.state), snapshot), rest, ...parts];
  return { pages, says: message('page-merges', names) };
}

function sectionsUnder(headings: string[], page: Page, { files, pathNow }: Snapshot): Section[] {
  const all = [...sectionsByHeading(page)].filter(([heading]) => heading);
  const known = all.map(([heading]) => heading);
  const missing = headings.find((it) => !known.some((own) => titleKey(own) === titleKey(it)));
  if (headings.length === 0 || missing !== undefined)
    refuse(
      known.length > 0
        ? message('no-such-section', {
            path: page.path,
            heading: missing ?? '',
            known: quoted(known),
          })
        : message('no-sections', { path: page.path }),
    );
  const wanted = new Set(headings.map(titleKey));
  const chosen = all.flatMap(([heading, own]) => (wanted.has(titleKey(heading)) ? own : []));

  const keys = new Set(chosen.flatMap(({ covers }) => covers.map(noteKeyOf)));
  const pinned = page.state.notes
    .flatMap(({ key, path }) => (keys.has(key) && files.get(pathNow(path))) || [])
    .find(pinOf);
  if (pinned) refuse(message('note-is-pinned', { path: pinned.path }));
  return chosen;
}

/** With folders no page spans rooms, so it takes one room's passages: by default, the richest. */
async function gather(
  { subject, words = [], room: given }: Extract<Choice, { subject: string }>,
  snapshot: Snapshot,
  clock: Clock,
): Promise<ChoiceOutcome> {
  const { rooms, settings } = snapshot;
  const title = asTitle(subject) || refuse(message('no-title'));
  const files = rooms.filter(({ name }) => name === (given ?? name)).flatMap(({ notes }) => notes);
  const free = files.filter((file) => !pinOf(file));
  const found = await passagesNaming([title, ...words], free, clock);
  const [room] = ranked(found.map(({ note }) => note.room))[0] ?? [];
  if (room === undefined)
    refuse(message('subject-not-found', { names: quoted([title, ...words]) }));

  const target = createPage(identityAt({ room, title, isSubject: true }, settings), snapshot);
  const sources = found.filter(({ note }) => spansRooms(target.state) || note.room === room);
  const others = movePassages(sources, target, snapshot);
  const counts = { title, passages: sources.length, notes: shortList(pathsOf(sources)) };
  const elsewhere = found.length - sources.length;
  return {
    pages: [finishTarget(target, false, snapshot), ...others],
    says:
      elsewhere > 0
        ? message('page-gathers-in-room', { ...counts, room: roomLabel(room), elsewhere })
        : message('page-gathers', counts),
  };
}

function instruct(stored: StoredPage, instruction: string): ChoiceOutcome {
  if (instruction.length > MAX_INSTRUCTION_LENGTH)
    refuse(message('instruction-too-long', { most: MAX_INSTRUCTION_LENGTH }));
  const page = openPage(stored);
  setInstruction(page.front, instruction);
  const code = instruction.trim() ? 'page-instructed' : 'instruction-removed';
  return { pages: [followInstruction(page)], says: message(code, { title: titleOf(stored) }) };
}

/** If the page's instruction has changed, all of it is to be written again. */
export function followInstruction(page: Page): Page {
  const instruction = instructionHash(instructionIn(page.front));
  if (instruction === page.state.instruction) return page;
  for (const section of contentOf(page)) section.stale = true;
  Object.assign(page.state, { instruction, stale: true, isKept: true });
  return page;
}

function release(stored: StoredPage): ChoiceOutcome {
  const page = openPage(stored);
  Object.assign(page.state, { isKept: undefined, replaces: undefined });
  return { pages: [page], says: message('page-released', { title: titleOf(stored) }) };
}
