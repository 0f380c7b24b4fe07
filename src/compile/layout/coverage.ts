import { findUrls, mask, maskLiterals } from '../../markdown/mask';
import { isExhibit, type Passage, type Source } from '../../sources/note';
import { type FactSet, holds } from '../../text/facts/facts';
import { weightedLength } from '../../text/language';
import { splitSentences } from '../../text/sentences';
import { termsOf } from '../../text/terms';
import { append, countsOf, sum } from '../../util/lists';
import { once } from '../../util/once';
import { type Block, type Draft, type Statement, statementsOf } from '../../wiki/render/draft';
import { factsIn, inlineFacts, linksIn, termsIn } from '../analysis';

/** The share of a passage's words that the statements citing it must keep. */
const MIN_KEPT = 0.2;
/** With fewer content words, a faithful retelling may well share none. */
const MIN_ENTRY_TERMS = 4;
/** A sentence with fewer words of its own is an aside, or only goes on about the same. */
const MIN_SENTENCE_TERMS = 3;
/** For a translation: the share of a passage's length that they must have. */
const MIN_LENGTH = 0.4;

const ENTRY_START = /\n[ \t>]*(?:[-*+]|\d+[.)]) /;

/** The passages, other than exhibits, that these drafts do not cover. */
export function uncovered(drafts: Draft[], sources: Source[]): Source[] {
  const covering = coverageOf(drafts);
  return sources.filter(({ passage }) => !isExhibit(passage) && covering(passage).length === 0);
}

/**
 * Finds the sections that cover a passage: one that does so alone, the body before the lead, or
 * else all that cite it, if together they do.
 */
export function coverageOf<T extends Draft>(sections: T[]): (passage: Passage) => T[] {
  const citing = new Map<Passage, Map<T, Statement[]>>();
  const bodyFirst = [...sections].sort(
    (a, b) => Number(a.heading === '') - Number(b.heading === ''),
  );
  for (const section of bodyFirst) {
    for (const statement of section.blocks.flatMap(statementsOf)) {
      for (const source of statement.cites) {
        if (statement.partlyDropped?.includes(source)) continue;
        const bySection = citing.get(source.passage) ?? new Map<T, Statement[]>();
        append(bySection, section, statement);
        citing.set(source.passage, bySection);
      }
    }
  }
  const factsShown = once(({ blocks }: T) => blocks.flatMap(factsOfBlock));

  return (passage) => {
    const bySection = citing.get(passage);
    if (!bySection) return [];
    const all = [...bySection.keys()];
    const body = all.filter(({ heading }) => heading !== '');
    const covers = (group: T[]) => {
      const statements = group.flatMap((section) => bySection.get(section) ?? []);
      const keepsFacts = factsIn(passage).facts.every((fact) => {
        // The citing statements nearly always have it, which saves analysing the exhibits.
        if (statements.some(({ facts }) => holds(facts, fact))) return true;
        return group.flatMap(factsShown).some((facts) => holds(facts, fact));
      });
      return group.length > 0 && keepsFacts && retells(statements, passage);
    };
    return [...all.map((section) => [section]), body, all].find(covers) ?? [];
  };
}

function factsOfBlock(block: Block): FactSet[] {
  if (block.kind === 'exhibit') return block.sources.map(({ passage }) => factsIn(passage));
  if (block.kind === 'subheading') return [inlineFacts(block.text)];
  return [...(block.header ?? []).map(inlineFacts), ...statementsOf(block).map((s) => s.facts)];
}

/** Whether these statements say enough of a passage for a citation to mean something. */
function retells(statements: Statement[], passage: Passage): boolean {
  const isTold = (term: string) => statements.some(({ terms }) => terms.has(term));
  if ([...termsIn(passage)].every(isTold)) return true;
  const { points, termCount, length } = pointsOf(passage);
  if (points.every(({ terms, needed }) => terms.filter(isTold).length >= needed)) return true;
  // A passage such as `[source](…)` has said all with its link.
  const { facts } = factsIn(passage);
  if (termCount <= 2 && facts.some(({ kind }) => kind === 'url')) return true;

  const shares = new Map(statements.map((each) => [each.text, translatedLength(each, passage)]));
  return sum(shares.values(), (share) => share) >= length * MIN_LENGTH;
}

/** What a retelling must keep: some words of the whole, of each list entry and of each sentence. */
const pointsOf = once((passage: Passage) => {
  const text = mask(passage.text, [...linksIn(passage), ...findUrls(passage.text)]);
  const all = distinctTerms(text);
  // A single word may be no more than the subject of the whole page.
  const needed = Math.max(
    Math.floor(all.length * MIN_KEPT),
    Math.min(Math.ceil(all.length / 4), 2),
  );
  const points = [{ terms: all, needed }];

  // Code has to be kept anyway, and so says nothing of the words around it.
  const sentences = splitSentences(maskLiterals(text)).map(distinctTerms);
  const uses = countsOf(sentences.flat());
  const entries = ENTRY_START.test(text)
    ? text.split(ENTRY_START).map((entry) => distinctTerms(maskLiterals(entry)))
    : [[...uses.keys()]];
  for (const terms of entries)
    if (terms.length >= MIN_ENTRY_TERMS) points.push({ terms, needed: 1 });
  for (const sentence of sentences) {
    const terms = sentence.filter((term) => uses.get(term) === 1);
    if (terms.length >= MIN_SENTENCE_TERMS)
      points.push({ terms, needed: Math.max(1, Math.floor(terms.length * MIN_KEPT)) });
  }
  return { points, termCount: all.length, length: weightedLength(text) };
});

function distinctTerms(text: string): string[] {
  return [...new Set(termsOf(text))];
}

/**
 * How much of a statement may be the translation of this passage. The passages that it cites share
 * it, but if it has names or numbers from some of them, it retells just those.
 */
function translatedLength({ text, terms, cites, translated }: Statement, passage: Passage): number {
  if (!translated) return 0;
  const cited = cites.map((source) => source.passage);
  const named = cited.filter((each) => [...terms].some((term) => termsIn(each).has(term)));
  const retold = named.length > 0 ? named : cited;
  return retold.includes(passage) ? weightedLength(text) / retold.length : 0;
}
