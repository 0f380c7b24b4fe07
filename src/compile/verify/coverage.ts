import { findLinks } from '../../markdown/links';
import { findUrls, mask, maskLiterals } from '../../markdown/mask';
import { isExhibit, type Passage, type Source } from '../../sources/note';
import { type FactSet, holds } from '../../text/facts/facts';
import { lengthOf } from '../../text/language';
import { termsOf } from '../../text/terms';
import { append, countsOf, sum } from '../../util/lists';
import { type Draft, type Statement, statementsOf } from '../../wiki/render/draft';
import { factsOfLine, factsOfPassage, factsOfStatement, termsOfPassage } from './evidence';

/** The share of a passage's words that the statements citing it must keep. */
const LEAST_KEPT = 0.2;
/** With fewer content words, a faithful retelling may well share none. */
const LEAST_OWN_WORDS = 4;
/** A sentence with fewer words of its own is an aside, or only goes on about the same. */
const LEAST_SENTENCE_WORDS = 3;
/** For a translation: the share of a passage's length that they must have. */
const LEAST_LENGTH = 0.4;

/** Each entry of a nested list is a point of its own, and must leave a trace. */
const ENTRY_START = /\n[ \t>]*(?:[-*+]|\d+[.)]) /;
const SENTENCE_END = /[.!?؟।]["”’)*_]{0,3}\s+(?!\p{Ll})|[。！？]|\n\s*\n/u;

/** The passages, other than exhibits, that these drafts do not cover. */
export function uncovered(drafts: Draft[], sources: Source[]): Source[] {
  const coverers = coverageOf(drafts);
  return sources.filter(({ passage }) => !isExhibit(passage) && coverers(passage).length === 0);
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
      for (const { passage } of statement.cites.filter(
        (source) => !statement.partlyDropped?.includes(source),
      )) {
        const bySection = citing.get(passage) ?? new Map<T, Statement[]>();
        append(bySection, section, statement);
        citing.set(passage, bySection);
      }
    }
  }
  const facts = new Map(sections.map((section) => [section, factsOfSection(section)]));

  return (passage) => {
    const bySection = citing.get(passage) ?? new Map<T, Statement[]>();
    const all = [...bySection.keys()];
    const body = all.filter(({ heading }) => heading !== '');
    const covers = (group: T[]) => {
      const sets = group.flatMap((section) => facts.get(section) ?? []);
      return (
        group.length > 0 &&
        factsOfPassage(passage).facts.every((fact) => sets.some((set) => holds(set, fact))) &&
        retells(
          group.flatMap((section) => bySection.get(section) ?? []),
          passage,
        )
      );
    };
    return [...all.map((section) => [section]), body, all].find(covers) ?? [];
  };
}

function factsOfSection({ blocks }: Draft): FactSet[] {
  return blocks.flatMap((block) => {
    if (block.kind === 'exhibit')
      return block.sources.map(({ passage }) => factsOfPassage(passage));
    if (block.kind === 'subheading') return factsOfLine(block.text);
    return [...(block.header ?? []).map(factsOfLine), ...statementsOf(block).map(factsOfStatement)];
  });
}

/** Whether these statements say enough of a passage for a citation to mean something. */
function retells(statements: Statement[], passage: Passage): boolean {
  const text = mask(passage.text, [...findLinks(passage.text), ...findUrls(passage.text)]);
  const told = new Set(statements.flatMap((statement) => termsOf(statement.text)));
  const { all, kept } = overlap(text, told);
  // A single word may be no more than the subject of the whole page.
  const needed = Math.max(Math.floor(all * LEAST_KEPT), Math.min(Math.ceil(all / 4), 2));
  const leavesTrace = (entry: string) => {
    // Its code has to be kept anyway, and so says nothing of the words around it.
    const words = overlap(maskLiterals(entry), told);
    return words.kept > 0 || words.all < LEAST_OWN_WORDS;
  };
  if (kept >= needed && text.split(ENTRY_START).every(leavesTrace) && keepsSentences(text, told))
    return true;
  // A passage such as `[source](…)` has said all with its link.
  if (all <= 2 && factsOfPassage(passage).facts.some(({ kind }) => kind === 'url')) return true;

  const shares = new Map(statements.map((each) => [each.text, translatedLength(each, passage)]));
  const length = sum(shares.values(), (share) => share);
  return length >= lengthOf(text) * LEAST_LENGTH;
}

/** Whether each sentence leaves a trace, in words that the passage's other sentences lack. */
function keepsSentences(text: string, told: Set<string>): boolean {
  const sentences = maskLiterals(text)
    .split(SENTENCE_END)
    .map((sentence) => [...new Set(termsOf(sentence))]);
  const uses = countsOf(sentences.flat());
  return sentences.every((terms) => {
    const own = terms.filter((term) => uses.get(term) === 1);
    const needed = Math.max(1, Math.floor(own.length * LEAST_KEPT));
    return (
      own.length < LEAST_SENTENCE_WORDS || own.filter((term) => told.has(term)).length >= needed
    );
  });
}

/**
 * How much of a statement may be the translation of this passage. The passages that it cites share
 * it, but if it has names or numbers from some of them, it retells just those.
 */
function translatedLength({ text, cites, translated }: Statement, passage: Passage): number {
  if (!translated) return 0;
  const terms = termsOf(text);
  const cited = cites.map((source) => source.passage);
  const echoed = cited.filter((each) => terms.some((term) => termsOfPassage(each).has(term)));
  const retold = echoed.length > 0 ? echoed : cited;
  return retold.includes(passage) ? lengthOf(text) / retold.length : 0;
}

function overlap(text: string, told: Set<string>): { all: number; kept: number } {
  const terms = [...new Set(termsOf(text))];
  return { all: terms.length, kept: terms.filter((term) => told.has(term)).length };
}
