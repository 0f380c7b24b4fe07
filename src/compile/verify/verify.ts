import type { Clock } from '../../host';
import type { Source } from '../../sources/note';
import { ranked } from '../../util/lists';
import type { Block, Draft } from '../../wiki/render/draft';
import { takeMarks } from '../request/citations';
import { Drafter } from './drafter';
import { type Item, itemsOf } from './items';
import { type Dropped, Judge } from './judge';

export type { Dropped };

/**
 * Keeps of a reply only what its cited notes bear out. Any text at all is a valid input. The work
 * is done an item at a time and only as far as is asked, since all at once it stalls the interface.
 */
export class Verification {
  /** For each part of the request, its sections in order. */
  readonly drafts: Draft[][] = [];
  readonly dropped: Dropped[] = [];
  private readonly kept = new Set<Block['kind']>();
  private readonly steps: Generator<void>;

  constructor(reply: string, ids: Map<string, Source>[], { language }: { language: string }) {
    this.steps = this.verify(reply, ids, language);
  }

  /** Whether any block of this kind survives. It reads no further than the first. */
  keeps(kind: Block['kind']): boolean {
    while (!this.kept.has(kind) && this.advance());
    return this.kept.has(kind);
  }

  async finish(clock: Pick<Clock, 'yieldToUi'>): Promise<void> {
    do await clock.yieldToUi();
    while (this.advance());
  }

  /** Takes one step, and answers whether there may be more. */
  advance(): boolean {
    return !this.steps.next().done;
  }

  private *verify(reply: string, ids: Map<string, Source>[], language: string): Generator<void> {
    for (const [part, items] of assign(itemsOf(reply), ids).entries()) {
      const prose = items.filter(({ kind }) => !['fence', 'part', 'placement'].includes(kind));
      const sources = ids[part] ?? new Map<string, Source>();
      const judge = new Judge(
        sources,
        prose.map(({ text }) => text),
        language,
      );
      const drafter = new Drafter(judge, [...sources.values()], this.dropped);
      for (const block of drafter.read(items)) {
        if (block) this.kept.add(block.kind);
        yield;
      }
      this.drafts.push(drafter.finish());
    }
  }
}

/** A whole verification at once, for a short reply. */
export function verifyReply(
  reply: string,
  ids: Map<string, Source>[],
  options: { language: string },
): Verification {
  const verification = new Verification(reply, ids, options);
  while (verification.advance());
  return verification;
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
    const [winner] = ranked(idsOf(item).flatMap((id) => partOf.get(id) ?? []));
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
