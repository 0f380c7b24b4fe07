import type { Source } from '../../notes/note';
import type { Draft } from '../../wiki/render/draft';
import { Drafter } from './drafter';
import { type Item, itemsOf } from './items';
import { type Dropped, Judge } from './judge';
import { takeMarks } from './marks';

export type { Draft, Dropped };

export interface Verified {
  /** For each part of the request, its sections in order. */
  drafts: Draft[][];
  dropped: Dropped[];
}

/** Keeps of a reply only what its cited notes bear out. Any text at all is a valid input. */
export function verifyReply(
  reply: string,
  ids: Map<string, Source>[],
  { language }: { language: string },
): Verified {
  const items = itemsOf(reply);
  const dropped: Dropped[] = [];
  const drafts = assign(items, ids).map((own, part) => {
    const prose = own.filter(({ kind }) => !['fence', 'part', 'placement'].includes(kind));
    const sources = ids[part] ?? new Map<string, Source>();
    const judge = new Judge(
      sources,
      prose.map(({ text }) => text),
      language,
    );
    return new Drafter(judge, [...sources.values()], dropped).draft(own);
  });
  return { drafts, dropped };
}

/**
 * Gives each item to the part whose ids it cites, since the model's own part markers may be wrong
 * or missing. An item without ids, such as a heading, goes with the next one that has some.
 */
function assign(items: Item[], ids: Map<string, Source>[]): Item[][] {
  const parts = ids.map((): Item[] => []);
  const partOf = new Map(
    ids.flatMap((own, part) => [...own.keys()].map((id) => [id, part] as const)),
  );
  let current = 0;
  let waiting: Item[] = [];
  const flush = () => {
    for (const item of waiting) parts[current]?.push(item);
    waiting = [];
  };
  for (const item of items) {
    if (item.kind === 'part') flush();
    waiting.push(item);
    const votes = new Map<number, number>();
    for (const id of idsOf(item)) {
      const part = partOf.get(id);
      if (part !== undefined) votes.set(part, (votes.get(part) ?? 0) + 1);
    }
    const [winner] = [...votes].sort((a, b) => b[1] - a[1]);
    if (!winner) continue;
    current = winner[0];
    flush();
  }
  flush();
  return parts;
}

function idsOf(item: Item): string[] {
  if (item.kind === 'placement') return item.ids;
  return item.kind === 'fence' || item.kind === 'definition' ? [] : takeMarks(item.text).ids;
}
