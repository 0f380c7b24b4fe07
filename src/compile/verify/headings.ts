import { plainLine } from '../../markdown/sanitize';
import type { Note, Source } from '../../sources/note';
import { type Block, citesOf, type Draft } from '../../wiki/render/draft';
import { evidenceOf, factsOfLabel, isRemark, trace } from './evidence';
import type { Dropped, Judge } from './judge';

/** Checks a draft's headings against what stands under them. One over nothing is left out. */
export function withCheckedHeadings(
  { heading, blocks }: Draft,
  judge: Judge,
  dropped: Dropped[],
): Draft[] {
  const check = (text: string, under: Source[]) => {
    const factSources = judge.label(text, under);
    if (typeof factSources !== 'string') return { text: plainLine(text), factSources };
    dropped.push({ text, reason: factSources });
    return { text: headingFor(under[0]?.note), factSources: [] };
  };

  const kept: Block[] = [];
  let under: Source[][] = [];
  for (const block of [...blocks].reverse()) {
    if (block.kind !== 'subheading') {
      kept.push(block);
      under.push(citesOf(block));
    } else if (under.length > 0) {
      kept.push({ kind: 'subheading', ...check(block.text, under.reverse().flat()) });
      under = [];
    }
  }
  kept.reverse();
  if (kept.length === 0) return [];
  if (heading === '') return [{ heading, blocks: kept }];
  const { text, factSources } = check(heading, kept.flatMap(citesOf));
  return [{ heading: text, blocks: kept, factSources }];
}

/** Where the model gives no usable heading, the note's title serves. Only the lead has none. */
export function headingFor(note: Note | undefined): string {
  return plainLine(note?.title ?? '') || '…';
}

/** A model's title as one plain line, unless it is empty or says what these sources do not. */
export function verifyTitle(text: string, sources: Source[]): string | undefined {
  const title = plainLine(text);
  if (!/[\p{L}\p{N}]/u.test(title)) return undefined;
  const facts = factsOfLabel(text);
  // Most titles have nothing to check, and reading the notes is the slow part.
  if (facts.length === 0 && !isRemark(title, [])) return title;
  const notes = [...evidenceOf(sources).values()];
  return !isRemark(title, notes) && Array.isArray(trace(facts, [], notes)) ? title : undefined;
}
