import { plainLine } from '../../markdown/sanitize';
import type { Source } from '../../sources/note';
import type { Fact } from '../../text/facts/facts';
import { distinct } from '../../util/lists';
import { type Block, citesOf, type Draft, fallbackHeading } from '../../wiki/render/draft';
import { inlineFacts } from '../analysis';
import { checkWording, type Dropped, type DropReason, isRemark } from './checks';
import { type Evidence, evidenceOf, findFactSources, type NoteEvidence } from './evidence';

/** Checks each heading against what stands under it. One over nothing is left out. */
export function checkHeadings(
  drafts: Draft[],
  evidence: Evidence,
): { drafts: Draft[]; dropped: Dropped[] } {
  const dropped: Dropped[] = [];
  const check = (text: string, blocks: Block[]) => {
    const under = blocks.flatMap(citesOf);
    const result = checkHeading(text, evidence(under));
    if (typeof result !== 'string') return { text: plainLine(text), factSources: result };
    dropped.push({ text, reason: result });
    return { text: fallbackHeading(under[0]?.note), factSources: [] };
  };

  const checked = drafts.flatMap(({ heading, blocks }): Draft[] => {
    const kept: Block[] = [];
    let under: Block[] = [];
    for (const block of [...blocks].reverse()) {
      if (block.kind !== 'subheading') {
        kept.push(block);
        under.push(block);
      } else if (under.length > 0) {
        kept.push({ kind: 'subheading', ...check(block.text, under.reverse()) });
        under = [];
      }
    }
    kept.reverse();
    if (kept.length === 0) return [];
    if (heading === '') return [{ heading, blocks: kept }];
    const { text, factSources } = check(heading, kept);
    return [{ heading: text, blocks: kept, factSources }];
  });
  return { drafts: checked, dropped };
}

/** The passages that a heading or a table's header takes its facts from, or why it is dropped. */
export function checkHeading(text: string, notes: NoteEvidence[]): Source[] | DropReason {
  // Its section may yet be split, so even the cited passages are returned.
  return checkWording(text, notes) ?? findFactSources(headingFacts(text), [], notes);
}

/** A model's title as one plain line, unless it is empty or says what these sources do not. */
export function verifyTitle(text: string, sources: Source[]): string | undefined {
  const title = plainLine(text);
  if (!/[\p{L}\p{N}]/u.test(title)) return undefined;
  const notes = evidenceOf(sources)(sources);
  const isSourced = Array.isArray(findFactSources(headingFacts(text), [], notes));
  return isSourced && !isRemark(title, notes) ? title : undefined;
}

/** The facts of a heading, as it was written and as it will be shown. */
function headingFacts(text: string): Fact[] {
  return distinct([text, plainLine(text)]).flatMap((form) => inlineFacts(form).facts);
}
