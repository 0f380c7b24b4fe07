import { type Asker, type BuildOptions, type HostWiki, sum } from '../../index';

/** These bound a result, so that it fits a client's context. */
const PAGE_CHARACTERS = 20_000;
const LISTED = 100;

export type Tools = ReturnType<typeof toolsFor>;

/** The vault as it is now, with the settings and the choices that are saved now. */
export interface VaultNow {
  wiki: HostWiki;
  scope: BuildOptions['scope'];
  /** Equal for as long as no file has changed. */
  stamp: string;
}

/** What the MCP server does. Each call sees the vault as it is then. */
export function toolsFor(open: () => VaultNow) {
  let known: { stamp: string; asker?: Promise<Asker> } | undefined;

  /** Indexing is slow, so it is kept until a file changes. */
  function asker(): Promise<Asker> {
    const { wiki, scope, stamp } = open();
    if (known?.stamp !== stamp) known = { stamp };
    known.asker ??= wiki.openAsker({ scope });
    known.asker.catch(() => (known = undefined));
    return known.asker;
  }

  function pages() {
    const { wiki, scope } = open();
    return wiki.sharedPages({ scope });
  }

  return {
    async search(query: string, limit: number) {
      return { hits: await (await asker()).search(query, { limit }) };
    },

    async listPages(offset: number) {
      const all = await pages();
      const listed = all.slice(offset, offset + LISTED).map((page) => ({
        path: page.path,
        title: page.title,
        summary: page.summary(),
        notes: page.sources.length,
        isStale: page.isStale,
      }));
      return { pages: listed, next: nextOffset(offset + LISTED, all.length) };
    },

    async readPage(name: string, offset: number) {
      const all = await pages();
      const page =
        all.find(({ path }) => path === name || path === `${name}.md`) ??
        all.find(({ title }) => title.toLowerCase() === name.toLowerCase());
      if (!page) throw new Error(`There is no page "${name}". list_pages names all of them.`);
      const { path, title, isStale, sources } = page;
      const text = page.text();
      const end = offset + PAGE_CHARACTERS;
      return {
        path,
        title,
        isStale,
        text: text.slice(offset, end),
        sources: sources.slice(0, LISTED),
        next: nextOffset(end, text.length),
      };
    },

    async ask(question: string, signal: AbortSignal) {
      const answer = await (await asker()).ask(question, { signal });
      const { outcome, markdown, sources, message, hits } = answer;
      if (outcome === 'no-model')
        throw new Error('No model is set, so use search and read_page instead.');
      if (outcome === 'failed') throw new Error(message);
      return { outcome, markdown, sources, message, hits };
    },

    async status() {
      const { wiki, scope } = open();
      const rooms = (await wiki.status({ scope })).rooms.filter((room) => room.notes > 0);
      const listed = rooms
        .slice(0, LISTED)
        .map(({ room, state, notes, pages: own }) => ({ room, state, notes, pages: own.length }));
      return { rooms: listed, roomCount: rooms.length, notes: sum(rooms, (room) => room.notes) };
    },
  };
}

function nextOffset(end: number, length: number): number | undefined {
  return end < length ? end : undefined;
}
