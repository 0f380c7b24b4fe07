import { withoutLinks } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { isExhibit, mustBePlaced, type Passage, type Source } from '../../sources/note';
import { joinFacts } from '../../text/facts/facts';
import { joinSentences } from '../../text/sentences';
import { termsOf } from '../../text/terms';
import { distinct, flatMap } from '../../util/lists';
import { lazy } from '../../util/once';
import type { Statement } from '../../wiki/render/draft';
import { comparable } from '../analysis';
import type { DraftContent } from '../layout/drafts';
import type { Dropped, DropReason, Verdict } from './checks';
import type { Claim, ClaimBlock, ReplyPart } from './claims';
import type { Evidence } from './evidence';
import { checkHeading } from './headings';
import { Repeats } from './repeats';

/** A lead-in or a nested entry with fewer words, such as "For example:", may come up again. */
const MIN_REPEAT_TERMS = 4;

/** Goes through a part in order, and keeps what passed its checks and was not said before. */
export function selectContent(
  { blocks, sources }: ReplyPart,
  verdicts: Map<Claim, Verdict>,
  evidence: Evidence,
): { content: DraftContent[]; dropped: Dropped[] } {
  const dropped: Dropped[] = [];
  // A sentence that is dropped for one wrong fact may have carried true ones.
  const lostWith = new Map<Passage, string[]>();
  const lose = (text: string, cites: Source[]) => {
    for (const { passage } of cites)
      lostWith.set(passage, [...(lostWith.get(passage) ?? []), ...termsOf(text)]);
  };
  const placed = new Set<Passage>();
  const repeats = new Repeats();
  const citedByDropped: Source[] = [];
  const hasHeadings = blocks.some(({ kind }) => kind === 'heading');
  let inLead = true;
  let hasText = false;

  const drop = (text: string, reason: DropReason): [] => {
    dropped.push({ text, reason });
    return [];
  };
  const keepClaim = (claim: Claim): Statement[] => {
    const { text, clauses, nested, introduces } = claim;
    const result = verdicts.get(claim)?.result ?? 'no citation';
    if (typeof result !== 'string') {
      const mayRecur = () =>
        Boolean(nested || introduces) && termsOf(text).length < MIN_REPEAT_TERMS;
      return repeats.isRepeat(result, inLead, mayRecur) ? drop(text, 'repeated') : result;
    }
    // The lead only sums up what the body says.
    if (result === 'changed meaning' && (!inLead || !hasHeadings))
      citedByDropped.push(...clauses.flatMap(({ cites }) => cites));
    if (result === 'remark') repeats.addRemark(text);
    lose(
      text,
      clauses.flatMap(({ cites }) => cites),
    );
    return text ? drop(text, result) : [];
  };
  const keepAll = (claims: Claim[]): Statement[] =>
    joinSharedCitations(claims, keepClaim).map((statement) => ({ lostWith, ...statement }));
  const keepLine = (claims: Claim[]): Statement[] => {
    const statements = keepAll(claims);
    hasText ||= statements.length > 0;
    return statements;
  };
  const place = (wanted: Source[], standsIn = false): DraftContent[] => {
    const fresh = wanted.filter(({ passage }) => !placed.has(passage));
    for (const { passage } of fresh) placed.add(passage);
    return fresh.map((source) => ({ kind: 'exhibit', sources: [source], standsIn }));
  };

  const select = (block: ClaimBlock): DraftContent[] => {
    switch (block.kind) {
      case 'part':
        if (!block.text.includes('</')) repeats.startOver();
        return [];
      case 'heading': {
        if (block.level <= 2) repeats.addHeading(`${block.level} ${block.text}`);
        // The title is not the model's to write.
        const isTitle = block.level === 1 && inLead && !hasText && placed.size === 0;
        if (isTitle || plainLine(block.text) === '') return [];
        inLead = false;
        return [block];
      }
      case 'placement':
        return place(block.sources);
      case 'fence': {
        const exhibit = findRetyped(block.text, sources);
        return exhibit ? place([exhibit]) : drop(block.text, 'unsourced code');
      }
      case 'definition':
        return drop(block.text, 'unsourced markup');
      case 'paragraph': {
        const statements = keepLine(block.claims);
        return statements.length > 0 ? [{ kind: 'text', lines: [{ prefix: '', statements }] }] : [];
      }
      case 'list': {
        const entries = block.entries.map((entry) => ({
          ...entry,
          statements: keepLine(entry.claims),
        }));
        return [{ kind: 'list', entries }];
      }
      case 'table': {
        const rows = keepAll(block.claims);
        if (rows.length === 0) return [];
        const cites = rows.flatMap((row) => row.cites);
        const check = (cells: string[]) => checkHeading(cells.join(' | '), evidence(cites));
        let { header } = block;
        let factSources = check(header);
        // A link that the rows' notes lack is not worth the table.
        if (factSources === 'unsourced link') {
          header = header.map(withoutLinks);
          factSources = check(header);
        }
        // Rows mean nothing without their header.
        if (typeof factSources === 'string') {
          lose(block.text, cites);
          return drop(block.text, factSources);
        }
        hasText = true;
        const lines = rows.map((row) => ({ prefix: '', statements: [row] }));
        return [{ kind: 'text', header, lines, factSources }];
      }
    }
  };
  const content = blocks.flatMap((block) => [
    ...select(block),
    ...place(
      citedByDropped.splice(0).filter(({ passage }) => !mustBePlaced(passage)),
      true,
    ),
  ]);
  return { content, dropped };
}

/** An exhibit that was retyped exactly stands for its placement. */
function findRetyped(code: string, sources: Source[]): Source | undefined {
  const inside = ({ text }: Passage) =>
    comparable(text.replace(/^(?:\$\$|[`~]{3}.*)|(?:\$\$|[`~]{3,})$/g, ''));
  const typed = comparable(code);
  return sources.find(({ passage }) => isExhibit(passage) && typed && inside(passage) === typed);
}

/** New statements for the claims that are kept, in which sentences under one citation are one. */
function joinSharedCitations(claims: Claim[], keep: (claim: Claim) => Statement[]): Statement[] {
  const runs: Statement[][] = [[]];
  for (const claim of claims) {
    const [first, ...rest] = keep(claim);
    if (first) runs.at(-1)?.push(first);
    for (const statement of rest) runs.push([statement]);
    if (!claim.sharesCitations) runs.push([]);
  }
  return runs.filter((run) => run.length > 0).map(joinStatements);
}

function joinStatements(run: Statement[]): Statement {
  if (run.length === 1 && run[0]) return run[0];
  return {
    text: run.map(({ text }) => text).reduce(joinSentences),
    facts: joinFacts(run.map(({ facts }) => facts)),
    terms: lazy(() => new Set(flatMap(run, ({ terms }) => [...terms()]))),
    cites: distinct(flatMap(run, ({ cites }) => cites)),
    factSources: flatMap(run, ({ factSources = [] }) => factSources),
    translated: run.some(({ translated }) => translated),
  };
}
