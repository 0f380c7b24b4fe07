import { mapLinks } from '../../markdown/links';
import { maskAtoms, replaceMasked } from '../../markdown/mask';
import type { Source } from '../../sources/note';
import type { Fact } from '../../text/facts/facts';
import type { Statement } from '../../wiki/render/draft';
import { analyseInline, comparable } from '../analysis';
import type { Claim, ReplyPart } from './claims';
import { type Evidence, evidenceOf, findFactSources, type NoteEvidence } from './evidence';
import { findRemark } from './remarks';
import { findTranslations, type TranslatedNotes } from './translations';

/** Why a text does not reach the page. A build's JSON report has these codes as they are. */
export type DropReason =
  | 'no citation'
  | `unsourced ${Fact['kind'] | 'markup'}`
  | 'unrelated to its notes'
  | 'remark'
  | 'repeated';

export interface Dropped {
  text: string;
  reason: DropReason;
}

export interface Verdict {
  claim: Claim;
  /** A statement for each of its clauses, or why it is dropped. */
  result: Statement[] | DropReason;
}

/** A check of all the claims of a reply at once. It returns a verdict for each. */
export type ClaimCheck = (verdicts: Verdict[]) => Verdict[] | Promise<Verdict[]>;

/** At least this share of a sentence's words stand in its notes. Paraphrase keeps far more. */
const MIN_SHARED = 0.2;
/** A short line such as "These problems arose:" need not share a word with what it introduces. */
const LEAD_IN_WORDS = 3;
const TAG = /<%[^<>]*|<[a-z/!?][^<>]*(?=>)/gi;

/** The checks by code, for the claims of one part. `language` is what the user asked for. */
export function claimChecker(part: ReplyPart, language: string): (claim: Claim) => Verdict {
  const evidence = evidenceOf(part.sources);
  const translatedNotes = findTranslations(evidence(part.sources), part.prose, language);
  return (claim) => ({ claim, result: checkClaim(claim, evidence, translatedNotes) });
}

function checkClaim(
  claim: Claim,
  evidence: Evidence,
  translatedNotes: TranslatedNotes,
): Verdict['result'] {
  if (claim.clauses.some(({ cites }) => cites.length === 0))
    return findRemark(claim.text) ? 'remark' : 'no citation';
  const allCites = [...new Set(claim.clauses.flatMap(({ cites }) => cites))];
  const notes = evidence(allCites);
  const clauses = claim.clauses.map(({ text, cites }) => ({ text: repair(text, notes), cites }));
  const text = clauses.map((clause) => clause.text).join(' ');
  const reason = checkWording(text, notes);
  if (reason) return reason;

  const statements: Statement[] = [];
  for (const clause of clauses) {
    const statement = checkClause(clause, allCites, evidence, translatedNotes);
    if (typeof statement === 'string') return statement;
    statements.push(statement);
  }
  const terms = [...new Set(statements.flatMap((statement) => [...statement.terms]))];
  const isRelated =
    (claim.introduces && /[:：]$/.test(text) && terms.length <= LEAD_IN_WORDS) ||
    sharesWords(text, terms, notes) ||
    (/\p{L}/u.test(text) && statements.some(({ translated }) => translated));
  return isRelated ? statements : 'unrelated to its notes';
}

/** Checks a clause's hard facts, and settles what it cites. */
function checkClause(
  { text, cites: own }: Claim['clauses'][number],
  allCites: Source[],
  evidence: Evidence,
  translatedNotes: TranslatedNotes,
): Statement | DropReason {
  const { facts, terms } = analyseInline(text);
  // A clause may name what the next one cites, and then cites that too.
  let cites = own;
  let factSources = findFactSources(facts.facts, own, evidence(own));
  if (typeof factSources === 'string') {
    cites = allCites;
    factSources = findFactSources(facts.facts, cites, evidence(cites));
  }
  if (typeof factSources === 'string') return factSources;

  // A footnote must not lead to a note that has nothing to do with the statement.
  const notes = evidence(cites);
  const translated = translatedNotes(text, notes);
  const isRelevant = (note: NoteEvidence) =>
    [...terms].some((term) => note.hasTerm(term)) ||
    facts.facts.some((fact) => note.holds(fact)) ||
    translated.includes(note);
  const relevant = notes.length > 1 ? notes.filter(isRelevant).map(({ note }) => note.path) : [];
  if (relevant.length > 0) cites = cites.filter(({ note }) => relevant.includes(note.path));
  return { text, facts, terms, cites, factSources, translated: translated.length > 0 };
}

function sharesWords(text: string, terms: string[], notes: NoteEvidence[]): boolean {
  if (terms.length === 0) {
    const words = comparable(text).replace(/[.:]$/, '');
    return words !== '' && notes.some((note) => note.includes(words));
  }
  const shared = terms.filter((term) => notes.some((note) => note.hasTerm(term)));
  return shared.length >= terms.length * MIN_SHARED;
}

/** What rules a text out, whatever its facts. */
export function checkWording(text: string, notes: NoteEvidence[]): DropReason | undefined {
  if (isRemark(text, notes)) return 'remark';
  const tags = text.includes('<') ? [...maskAtoms(text).matchAll(TAG)] : [];
  const isSourced = ({ 0: { length }, index }: RegExpExecArray) =>
    notes.some((note) => note.includes(comparable(text.slice(index, index + length))));
  return tags.every(isSourced) ? undefined : 'unsourced markup';
}

/** Whether a text reads as the model's refusal or remark, in words that these notes do not use. */
export function isRemark(text: string, notes: NoteEvidence[]): boolean {
  const remark = findRemark(text);
  return remark !== undefined && !notes.some((note) => note.includes(comparable(remark)));
}

/** Repairs what takes no guess: stray footnote references, and links cut to a name. */
function repair(written: string, notes: NoteEvidence[]): string {
  const text = written.includes('[^')
    ? replaceMasked(written, maskAtoms(written), / ?\[\^[^[\]\s]*\]/g, () => '')
    : written;
  return mapLinks(text, (link) => {
    const name = link.target.toLowerCase();
    const isNamed = (path: string) =>
      `/${path.toLowerCase().replace(/\.md$/, '')}`.endsWith(`/${name}`);
    const targets = new Set(
      notes.flatMap(({ links }) => links.map(({ target }) => target)).filter(isNamed),
    );
    const [target] = targets;
    if (targets.has(link.target) || targets.size > 1) return undefined;
    if (target)
      return { ...link, target, label: link.embed ? link.label : (link.label ?? link.target) };
    // The footnote leads to a cited note already.
    const cited = link.embed ? undefined : notes.find(({ note }) => isNamed(note.path));
    return cited && (link.label ?? cited.note.title);
  });
}
