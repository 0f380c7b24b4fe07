import { findUrls, mask, maskAtoms, maskLiterals } from '../../markdown/mask';
import { introductionOf, positionOf } from '../../sources/neighbours';
import { mustBePlaced, type Passage, type Source } from '../../sources/note';
import { type Fact, type FactSet, factsOf, holds } from '../../text/facts/facts';
import { weightedLength } from '../../text/language';
import { sentenceRanges } from '../../text/sentences';
import { isNegated, termsOf } from '../../text/terms';
import { append, countsOf, distinct, flatMap, sum } from '../../util/lists';
import { once } from '../../util/once';
import {
  type Block,
  type Draft,
  placedIn,
  type Statement,
  statementsOf,
} from '../../wiki/render/draft';
import { factsIn, inlineFacts, isCopyOf, linksIn, termsIn, tokensIn } from '../analysis';

/** The share of a passage's words, and of each of its sentences', that a retelling must keep. */
const MIN_KEPT = 0.2;
/** A sentence with fewer words of its own is an aside, or only goes on about the same. */
const MIN_TERMS = 3;
/** A statement with this share of a sentence's words tells it, whatever it cites. */
const SAME_WORDS = 0.75;
/** A statement cannot be split, so this bounds what its section is written from. */
const MAX_CITES = 6;
/** For a translation: the share of a passage's length that the statements must have. */
const MIN_LENGTH = 0.4;

/** A sentence or list entry of a passage. */
interface Point {
  text: string;
  terms: string[];
  /** Those that the rest of the passage lacks. */
  ownTerms: string[];
  facts: Fact[];
}

/** How far a page's statements tell a passage. */
export interface Coverage<T> {
  /** The sections that tell all of it or, if it has `missing` parts, the rest. */
  sections: T[];
  statements: Statement[];
  /** The sentences that the page lacks. Empty if the passage is covered. */
  missing: string[];
  /** The page has some of those sentences' words, so that showing them would say a thing twice. */
  overlaps: boolean;
}

/** The passages that these drafts neither cover nor place, other than those that code would place. */
export function uncovered(drafts: Draft[], sources: Source[]): Source[] {
  const coverage = coverageOf(drafts);
  const placed = new Set(drafts.flatMap(placedIn).map(({ passage }) => passage));
  return sources.filter(
    (source) =>
      !mustBePlaced(source.passage) &&
      !placed.has(source.passage) &&
      coverage(source).missing.length > 0,
  );
}

/** A passage is covered by one section alone, the body before the lead, or else by all together. */
export function coverageOf<T extends Draft>(sections: T[]): (source: Source) => Coverage<T> {
  const sectionOf = new Map<Statement, T>();
  const citing = new Map<Passage | undefined, Statement[]>();
  for (const section of [...sections].sort((a, b) => Number(!a.heading) - Number(!b.heading))) {
    for (const statement of flatMap(section.blocks, statementsOf)) {
      sectionOf.set(statement, section);
      for (const { passage } of statement.cites) append(citing, passage, statement);
    }
  }
  const factsShown = once(factsOfDraft);
  const sectionsOf = (all: Statement[]) => distinct(flatMap(all, (s) => sectionOf.get(s) ?? []));
  const coverageBy = (statements: Statement[], source: Source): Coverage<T> => {
    const group = sectionsOf(statements);
    // The statements nearly always have a fact, which saves analysing the exhibits.
    const isShown = (fact: Fact) =>
      statements.some(({ facts }) => holds(facts, fact)) ||
      group.some((section) => factsShown(section).some((facts) => holds(facts, fact)));
    return { sections: group, statements, ...gapsIn(source, statements, isShown) };
  };

  return (source) => {
    // A label such as "Actions:" is told with the list that it stands over.
    const own = citing.get(source.passage) ?? citing.get(labelledBy(source)) ?? [];
    const groups = sectionsOf(own).map((section) =>
      own.filter((s) => sectionOf.get(s) === section),
    );
    if (groups.length > 1)
      groups.push(
        own.filter((s) => sectionOf.get(s)?.heading),
        own,
      );
    for (const group of groups) {
      const coverage = coverageBy(group, source);
      if (coverage.missing.length === 0) return coverage;
    }
    const all = [...sectionOf.keys()];
    const lacking = coverageBy(own, source).missing.join('\n');
    const others = flatMap(pointsOf(source.passage), (point) =>
      lacking.includes(point.text) ? (all.find((statement) => tells(statement, point)) ?? []) : [],
    );
    return coverageBy(distinct([...own, ...others]), source);
  };
}

function factsOfDraft({ heading, blocks }: Draft): FactSet[] {
  return [inlineFacts(heading), ...flatMap(blocks, factsOfBlock)];
}

function factsOfBlock(block: Block): FactSet[] {
  if (block.kind === 'exhibit') return block.sources.map(({ passage }) => factsIn(passage));
  if (block.kind === 'subheading') return [inlineFacts(block.text)];
  return [...(block.header ?? []).map(inlineFacts), ...statementsOf(block).map((s) => s.facts)];
}

function tells({ text, terms, facts, cites }: Statement, point: Point): boolean {
  if (cites.length >= MAX_CITES) return false;
  const shared = point.terms.filter((term) => terms().has(term)).length;
  return (
    shared >= Math.max(MIN_TERMS, point.terms.length * SAME_WORDS) &&
    point.facts.every((fact) => holds(facts, fact)) &&
    isNegated(text) === isNegated(point.text)
  );
}

function gapsIn(
  source: Source,
  statements: Statement[],
  isShown: (fact: Fact) => boolean,
): Pick<Coverage<never>, 'missing' | 'overlaps'> {
  const { passage } = source;
  const isTold = isTermOf(statements);
  const whole = { missing: [passage.text], overlaps: statements.length > 0 };
  const covered = { missing: [], overlaps: false };
  if (statements.length === 0) return whole;
  if (isCopyOf(passage, statements)) return covered;
  const keepsFacts = factsIn(passage).facts.every(isShown);
  if (keepsFacts && [...termsIn(passage)].every(isTold)) return covered;

  const points = pointsOf(passage);
  const terms = distinct(points.flatMap((point) => point.terms));
  const lost = statements.flatMap(({ lostWith }) => lostWith?.get(passage) ?? []);
  if (statements.some(({ translated }) => translated)) {
    // What a translation lost cannot be told by its words.
    const isIntact = keepsFacts && !statements.some(({ lostWith }) => lostWith?.has(passage));
    const shares = new Map(statements.map((each) => [each.text, translatedLength(each, passage)]));
    const length = weightedLength(unlinked(passage));
    if (isIntact && sum(shares.values(), (share) => share) >= length * MIN_LENGTH) return covered;
  }
  // All that "For example:" or `[source](…)` has to say is said by what it leads to.
  const leadsOn = factsIn(passage).facts.some(({ kind }) => kind === 'url') || introducedBy(source);
  if (keepsFacts && leadsOn && terms.length <= MIN_TERMS) return covered;
  // A single word may be no more than the subject of the whole page.
  const needed = Math.max(
    Math.floor(terms.length * MIN_KEPT),
    Math.min(Math.ceil(terms.length / 4), 2),
  );
  if (terms.filter(isTold).length < needed) return whole;

  const isRetold = ({ ownTerms }: Point) =>
    ownTerms.filter(isTold).length >= Math.max(1, Math.floor(ownTerms.length * MIN_KEPT));
  const missing = points.filter(
    (point) =>
      !point.facts.every(isShown) ||
      (point.ownTerms.length >= MIN_TERMS && !isRetold(point)) ||
      // One word may be chance. Two that went with a dropped sentence were part of what it told.
      point.terms.filter((term) => lost.includes(term) && !isTold(term)).length > 1,
  );
  if (missing.length === points.length || (!keepsFacts && missing.length === 0)) return whole;
  // Where most of it seems to be missing, some of that is probably told in other words.
  const overlaps = missing.some(isRetold) || missing.length * 2 > points.length;
  return { missing: missing.map(({ text }) => text), overlaps };
}

export function isTermOf(statements: Statement[]): (term: string) => boolean {
  return (term) => statements.some(({ terms }) => terms().has(term));
}

function introducedBy(source: Source): Passage | undefined {
  const next = source.note.passages[positionOf(source) + 1];
  return next && introductionOf({ ...source, passage: next }) ? next : undefined;
}

function labelledBy(source: Source): Passage | undefined {
  const next = introducedBy(source);
  return next?.kind === 'item' && termsIn(source.passage).size < MIN_TERMS ? next : undefined;
}

/** A link's target is not the note's own words. */
function unlinked(passage: Passage): string {
  return mask(passage.text, [...linksIn(passage), ...findUrls(passage.text)]);
}

const pointsOf = once((passage: Passage): Point[] => {
  const { text } = passage;
  const words = unlinked(passage);
  // Code has to be kept anyway, and so says nothing of the words around it.
  const prose = maskLiterals(words, tokensIn(passage));
  const ranges = sentenceRanges(maskAtoms(text, tokensIn(passage)));
  const termsWithin = (of: string) =>
    ranges.map(({ from, to }) => distinct(termsOf(of.slice(from, to))));
  const [terms, proseTerms] = [termsWithin(words), termsWithin(prose)];
  const uses = countsOf(proseTerms.flat());
  return ranges.map(({ from, to }, index) => ({
    text: text.slice(from, to).trim(),
    terms: terms[index] ?? [],
    ownTerms: proseTerms[index]?.filter((term) => uses.get(term) === 1) ?? [],
    facts: (ranges.length === 1 ? factsIn(passage) : factsOf(text.slice(from, to).trim())).facts,
  }));
});

/**
 * How much of a statement may be the translation of this passage. The passages that it cites share
 * it, but if it has names or numbers from some of them, it retells just those.
 */
function translatedLength({ text, terms, cites, translated }: Statement, passage: Passage): number {
  if (!translated) return 0;
  const cited = cites.map((source) => source.passage);
  const named = cited.filter((each) => [...terms()].some((term) => termsIn(each).has(term)));
  const retold = named.length > 0 ? named : cited;
  return retold.includes(passage) ? weightedLength(text) / retold.length : 0;
}
