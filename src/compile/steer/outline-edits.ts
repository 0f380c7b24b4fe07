import type { Store } from '../../host';
import { message } from '../../messages/message';
import type { OutlineEdit, ProposedOutline, ProposedPage } from '../../reports';
import { distinct, groupBy } from '../../util/lists';
import { compareText } from '../../util/strings';
import { spansRooms } from '../../wiki/page/state';
import { pageKeyHash } from '../plan/former-pages';
import { asTitle } from '../plan/pins';
import { type Address, identityAt, otherNotesTitle, titleKey } from '../plan/placement';
import { pageKeyIn, readOutline, type SavedOutline, saveOutline } from '../plan/saved-outline';
import { refuse } from './choices';

type Entry = SavedOutline['placements'][number];

/** Makes all the edits to the waiting outline, or none. It sends nothing. */
export async function editOutline(store: Store, edits: OutlineEdit[]): Promise<ProposedOutline> {
  const outline = edits.reduce(edited, (await readOutline(store)) ?? refuse(message('no-outline')));
  await saveOutline(store, outline);
  return proposalOf(outline);
}

/** The outline as it is shown: the pages that span rooms, and then room by room. */
export function proposalOf(outline: SavedOutline): ProposedOutline {
  const { rebuild, grouping } = outline;
  const pages = withEntries(outline).map(({ entries, ...page }) => page);
  return { rebuild, grouping, pages, requests: 0, notices: [] };
}

function withEntries(outline: SavedOutline): (ProposedPage & { entries: Entry[] })[] {
  const byPage = groupBy(outline.placements, (entry) => pageKeyIn(outline, entry));
  const pages = [...byPage.values()].flatMap((entries) =>
    entries.slice(0, 1).map((first) => {
      const room = spansRooms(identityAt(first, outline)) ? undefined : first.room;
      return {
        name: room ? `${room}/${first.title}` : first.title,
        title: first.title,
        room,
        notes: distinct(entries.map(({ note }) => note)).sort(),
        exists: entries.some(({ exists }) => exists),
        isForOtherNotes: first.title === otherNotesTitle(first.room),
        entries,
      };
    }),
  );
  // A page of the vault's own folder names that only to differ from a subject with its title.
  const subjects = new Set(
    pages.flatMap((it) => (it.room === undefined ? titleKey(it.title) : [])),
  );
  for (const page of pages)
    if (page.room === '' && subjects.has(titleKey(page.title))) page.name = `./${page.title}`;
  const orderOf = ({ room, title }: ProposedPage) =>
    titleKey(`${room === undefined ? '' : `/${room}`}\0${title}`);
  return pages.sort((a, b) => compareText(orderOf(a), orderOf(b)));
}

function edited(outline: SavedOutline, edit: OutlineEdit): SavedOutline {
  const pages = withEntries(outline);
  const find = (name: string, near?: ProposedPage) => {
    const exact = pages.filter((page) => titleKey(page.name) === titleKey(name));
    const titled = pages.filter((page) => titleKey(page.title) === titleKey(name));
    const beside = titled.filter((page) => near && page.room === near.room);
    const [page, other] = [exact, beside].find((own) => own.length > 0) ?? titled;
    if (other) refuse(message('several-pages', { name, paths: titled.map((it) => it.name) }));
    return page ?? refuse(message('not-in-outline', { name }));
  };
  const page = find(edit.page);
  if (page.exists) refuse(message('outline-page-exists', { name: page.name }));
  const readdressed = (entries: Entry[], to: (entry: Entry) => Partial<Address>) => {
    const moving = new Set(entries);
    const placements = outline.placements.map((entry) =>
      moving.has(entry) ? sentTo(entry, to(entry), outline) : entry,
    );
    return { ...outline, placements };
  };

  if ('title' in edit) {
    const title = asTitle(edit.title) || refuse(message('no-title'));
    const namesake = pages.find(
      (it) => it !== page && it.room === page.room && titleKey(it.title) === titleKey(title),
    );
    if (namesake) refuse(message('title-taken', { path: namesake.name }));
    return readdressed(page.entries, () => ({ title }));
  }
  if ('drop' in edit) {
    if (page.isForOtherNotes) refuse(message('cannot-drop', { name: page.name }));
    return readdressed(page.entries, ({ room }) => ({
      title: otherNotesTitle(room),
      isSubject: false,
    }));
  }

  const target = find(edit.into, page);
  if (target === page) refuse(message('same-page', { path: page.name }));
  const { title } = target;
  if (target.room === page.room || target.room === undefined) {
    const isSubject = target.entries.some((entry) => entry.isSubject);
    return readdressed(page.entries, () => ({ title, isSubject }));
  }
  if (outline.grouping === 'folders')
    refuse(message('rooms-differ', { from: page.name, to: target.name }));
  if (target.exists) refuse(message('outline-page-exists', { name: target.name }));
  return readdressed([...page.entries, ...target.entries], () => ({ title, isSubject: true }));
}

/** The entry on a page that the owner chose, which will know the page that it came from. */
function sentTo(entry: Entry, address: Partial<Address>, outline: SavedOutline): Entry {
  const replaces = distinct([...(entry.replaces ?? []), pageKeyHash(identityAt(entry, outline))]);
  return { ...entry, ...address, isKept: true, replaces };
}
