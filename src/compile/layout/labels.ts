import type { Passage } from '../../sources/note';
import { holds } from '../../text/facts/facts';
import { termsOf } from '../../text/terms';
import { type Block, type Draft, statementsOf } from '../../wiki/render/draft';
import { inlineFacts } from '../analysis';

const NUMBERING = /^\d{1,2}(?:\.\d{1,2})*(?:[.)]| [-–]) /;

/**
 * A placed passage comes without its note's heading. It gets that back as a label if the page would
 * lose a hard fact with it, or if it stands in for a retelling, which may have named its subject.
 */
export function withLabels({ heading, blocks }: Draft): Block[] {
  let above = heading;
  let previous: Passage | undefined;
  return blocks.map((block, index) => {
    if (block.kind === 'subheading') above = `${heading}\n${block.text}`;
    const passage = block.kind === 'exhibit' ? block.sources[0]?.passage : undefined;
    const label = passage?.headings.at(-1);
    const goesOn = label === previous?.headings.at(-1);
    previous = passage;
    if (block.kind !== 'exhibit' || !passage || !label || goesOn) return block;

    const name = label.replace(NUMBERING, '');
    const { facts } = inlineFacts(name);
    if (facts.length === 0 && !block.standsIn) return block;
    const leadIn = blocks.slice(Math.max(0, index - 1), index).flatMap(statementsOf);
    const said = [above, ...leadIn.map(({ text }) => text), passage.text].join('\n');
    const [saidFacts, saidTerms] = [inlineFacts(said), termsOf(said)];
    const isSaid =
      facts.length > 0
        ? facts.every((fact) => holds(saidFacts, fact))
        : termsOf(name).every((term) => saidTerms.includes(term));
    return isSaid ? block : { ...block, label };
  });
}
