import { isExhibit, mustBePlaced, type Passage, type Source } from '../../sources/note';
import { canBreakAfter } from '../../text/sentences';
import { flatMap } from '../../util/lists';
import {
  type Block,
  byPassage,
  type Draft,
  type DraftLine,
  placedIn,
  type Statement,
} from '../../wiki/render/draft';
import { endsWithColon, termsIn } from '../analysis';
import { coverageOf, isTermOf } from './coverage';

/** A sentence with this share of its words from a passage that stands as it is repeats that passage. */
const REPEATED_SHARE = 0.5;
/** A passage with this share of its words in a retelling is more than cited by it. */
const TOLD_SHARE = 1 / 3;

/**
 * Has a page say each passage once. One that is placed loses its retelling, one that is retold
 * badly takes the place of its retelling, and one that is told under another id gets its citation.
 */
export function sayOnce(given: Draft[], wanted: Map<Passage, Source>): Draft[] {
  const prose = [...wanted.values()].filter(({ passage }) => !isExhibit(passage));
  const placed = byPassage(given.flatMap(placedIn));
  const stands = (passage: Passage) =>
    wanted.has(passage) && !isExhibit(passage) && (placed.has(passage) || mustBePlaced(passage));
  const isBody = ({ heading }: Draft) => heading !== '' || given.every((each) => !each.heading);
  const drafts = given
    .map(withOwnStatements)
    .map((draft) =>
      isBody(draft)
        ? replaceSentences(draft, (sentence) => (repeats(sentence, stands) ? [] : undefined))
        : draft,
    );

  const coverage = coverageOf(drafts);
  const replaced = new Map<Passage, Source>();
  for (const source of prose.filter(({ passage }) => !stands(passage))) {
    const { statements, overlaps } = coverage(source);
    if (overlaps) replaced.set(source.passage, source);
    for (const statement of overlaps ? [] : statements) {
      if (!byPassage(statement.cites).has(source.passage))
        statement.cites = [...statement.cites, source];
    }
  }
  if (replaced.size === 0) return drafts;

  const sentences = drafts
    .filter(isBody)
    .flatMap(({ blocks }) => blocks.flatMap(sentencesIn))
    .map(passagesIn);
  // A sentence gives way to all its passages from one note if it tells much of one that is replaced,
  // or if they too would be shown in part.
  for (const source of replaced.values()) {
    const { passage, note } = source;
    const isMuchTold = toldShare(passage, coverage(source).statements) >= TOLD_SHARE;
    for (const other of sentences.filter((cited) => cited.includes(passage)).flat()) {
      const told = wanted.get(other);
      if (told?.note !== note || isExhibit(other)) continue;
      if (isMuchTold || coverage(told).missing.length > 0) replaced.set(other, told);
    }
  }
  // One that also tells a passage which stays retold has to stay, and with it all that it cites.
  for (let size = 0; size !== replaced.size;) {
    size = replaced.size;
    for (const cited of sentences) {
      if (cited.some((passage) => !replaced.has(passage) && !isExhibit(passage)))
        for (const passage of cited) replaced.delete(passage);
    }
  }
  const standIns = (sentence: Statement[]) => {
    const sources = passagesIn(sentence).flatMap((passage) => replaced.get(passage) ?? []);
    if (sources.length === 0) return undefined;
    return sources.map((source): Block => ({ kind: 'exhibit', sources: [source], standsIn: true }));
  };
  return drafts.map((draft) => (isBody(draft) ? replaceSentences(draft, standIns) : draft));
}

/** A copy whose statements can be given more citations. */
function withOwnStatements(draft: Draft): Draft {
  const own = (line: DraftLine) => ({
    ...line,
    statements: line.statements.map((s) => ({ ...s })),
  });
  const blocks = draft.blocks.map((it) =>
    it.kind === 'text' ? { ...it, lines: it.lines.map(own) } : it,
  );
  return { ...draft, blocks };
}

/** The drafts without the sentences that tell nothing but these passages. */
export function withoutRetellings(drafts: Draft[], passages: ReadonlySet<Passage>): Draft[] {
  const isAmong = (passage: Passage) => passages.has(passage);
  return drafts.map((draft) =>
    replaceSentences(draft, (sentence) => (passagesIn(sentence).every(isAmong) ? [] : undefined)),
  );
}

function repeats(sentence: Statement[], stands: (passage: Passage) => boolean): boolean {
  const cited = passagesIn(sentence).filter((passage) => !isExhibit(passage));
  if (cited.length === 0 || !cited.every(stands)) return false;
  const terms = sentence.flatMap((statement) => [...statement.terms()]);
  const shared = terms.filter((term) => cited.some((passage) => termsIn(passage).has(term)));
  // A lead-in takes its words from what follows, but only a few of them.
  const isLeadIn = endsWithColon(sentence.at(-1)?.text ?? '');
  const least =
    isLeadIn && cited[0] ? Math.max(terms.length, termsIn(cited[0]).size) : terms.length;
  return shared.length >= least * REPEATED_SHARE;
}

function toldShare(passage: Passage, statements: Statement[]): number {
  const terms = [...termsIn(passage)];
  const told = terms.filter(isTermOf(statements));
  return told.length / Math.max(1, terms.length);
}

function passagesIn(sentence: Statement[]): Passage[] {
  return [...byPassage(flatMap(sentence, ({ cites }) => cites)).keys()];
}

function sentencesIn(block: Block): Statement[][] {
  return block.kind === 'text' ? block.lines.flatMap(sentencesOf) : [];
}

function sentencesOf({ statements }: DraftLine): Statement[][] {
  const sentences: Statement[][] = [[]];
  for (const statement of statements) {
    sentences.at(-1)?.push(statement);
    if (canBreakAfter(statement.text)) sentences.push([]);
  }
  return sentences.filter((sentence) => sentence.length > 0);
}

/** Puts blocks, or nothing, in the place of each sentence for which `replace` returns a list. */
function replaceSentences(
  draft: Draft,
  replace: (sentence: Statement[]) => Block[] | undefined,
): Draft {
  const blocks = draft.blocks.flatMap((block): Block[] => {
    if (block.kind !== 'text') return [block];
    const result: Block[] = [];
    const afterTable: Block[] = [];
    let lines: DraftLine[] = [];
    for (const line of block.lines) {
      let kept: Statement[] | undefined;
      let { prefix } = line;
      for (const sentence of sentencesOf(line)) {
        const others = replace(sentence);
        if (!others) {
          if (lines.length === 0) result.push({ ...block, lines });
          if (!kept) lines.push({ prefix, statements: (kept = []) });
          kept.push(...sentence);
        } else if (block.header) {
          afterTable.push(...others);
        } else if (others.length > 0) {
          result.push(...others);
          [lines, kept, prefix] = [[], undefined, prefix.trimStart()];
        }
      }
    }
    return [...result, ...afterTable];
  });
  return { ...draft, blocks };
}
