import { mapLinks } from '../../markdown/links';
import { maskAtoms, replaceMasked } from '../../markdown/mask';
import type { Source } from '../../sources/note';
import type { Fact } from '../../text/facts/facts';
import { hasUnit } from '../../text/facts/units';
import { termsOf } from '../../text/terms';
import { distinct, flatMap } from '../../util/lists';
import { lazy } from '../../util/once';
import type { Statement } from '../../wiki/render/draft';
import { comparable, endsWithColon, inlineFacts, termsIn } from '../analysis';
import type { Claim, ReplyPart } from './claims';
import { checkDetails, type DetailFault, type Grounds } from './details';
import { type Evidence, evidenceOf, findFactSources, type NoteEvidence } from './evidence';
import { REMARKS } from './remarks';
import { findTranslations, type Translations } from './translations';

/** Why a text does not reach the page. A build's JSON report has these codes as they are. */
export type DropReason =
  | 'no citation'
  | `unsourced ${Fact['kind'] | 'markup'}`
  | DetailFault
  | 'changed meaning'
  | 'wrong language'
  | 'unrelated to its notes'
  | 'remark'
  | 'repeated';

export interface Dropped {
  text: string;
  reason: DropReason;
}

export interface Verdict {
  claim: Claim;
  /** The title of the page that it is for. */
  page?: string;
  /** A statement for each of its clauses, or why it is dropped. */
  result: Statement[] | DropReason;
}

/** A check of all the claims of a reply at once. It returns a verdict for each. */
export type ClaimCheck = (verdicts: Verdict[]) => Verdict[] | Promise<Verdict[]>;

/** At least this share of a sentence's words stand in its notes. Paraphrase keeps far more. */
const MIN_SHARED = 0.2;
/** A text with more than this share of its words from a passage retells it, whatever else it looks like. */
const RETOLD = 0.6;
/** With this share, it is that passage under a wrong id. */
const COPIED = 0.9;
const MIN_COPIED_WORDS = 3;
/** A short line such as "These problems arose:" need not share a word with what it introduces. */
const LEAD_IN_WORDS = 4;
/** A word with a digit that is no number with its unit. */
const NAME_WORD = /\b(?:\p{L}+\d[\p{L}\d]*(?:[.,]\d+)*|\d+\p{Lu}\b)/gu;
const TAG = /<%[^<>]*|<[a-z/!?][^<>]*(?=>)/gi;
const REMARK = new RegExp(REMARKS.join('|'), 'i');

export interface ClaimOptions {
  /** What the user asked for, if anything. */
  language: string;
  /** The page's title, and the other names of its subject. */
  subject?: () => string[];
}

/** What the claims of one part are checked against. */
interface Checking extends Pick<Grounds, 'page' | 'subject' | 'headings'> {
  translations: () => Translations;
  evidence: Evidence;
}

/** The checks by code, for the claims of one part. */
export function claimChecker(
  part: ReplyPart,
  { language, subject = () => [] }: ClaimOptions,
): (claim: Claim) => Verdict {
  const evidence = evidenceOf(part.sources);
  const page = evidence(part.sources);
  const headings = part.blocks.flatMap((block) => (block.kind === 'heading' ? block.text : []));
  const checking = {
    evidence,
    page,
    subject,
    headings,
    translations: lazy(() => findTranslations(page, part.prose, language)),
  };
  return (claim) => {
    const result = checkClaim(claim, checking);
    const meant =
      typeof result === 'string' && claim.hasIds && copiedFrom(claim.text, part.sources);
    if (!meant) return { claim, result };
    const recited = checkClaim(
      { ...claim, clauses: [{ text: claim.text, cites: [meant] }] },
      checking,
    );
    return { claim, result: typeof recited === 'string' ? result : recited };
  };
}

/** The passage that has nearly all of a text's words. */
function copiedFrom(text: string, sources: Source[]): Source | undefined {
  const terms = distinct(termsOf(text));
  if (terms.length < MIN_COPIED_WORDS) return undefined;
  return sources.find(
    ({ passage }) =>
      terms.filter((term) => termsIn(passage).has(term)).length >= terms.length * COPIED,
  );
}

function checkClaim(claim: Claim, checking: Checking): Verdict['result'] {
  // A copy can say nothing that its note does not, but a footnote's mark must still be taken out.
  if (claim.isCopy && !claim.text.includes('[^')) return claim.clauses.map(statementOf);
  if (claim.clauses.some(({ cites }) => cites.length === 0))
    return isRemark(claim.text, []) ? 'remark' : 'no citation';
  const cites = distinct(flatMap(claim.clauses, (clause) => clause.cites));
  const notes = checking.evidence(cites);
  const clauses = claim.clauses.map(({ text, cites }) => ({ text: repair(text, notes), cites }));
  const text = clauses.map((clause) => clause.text).join(' ');
  const reason = checkWording(text, notes);
  if (reason) return reason;

  const statements: Statement[] = [];
  for (const clause of clauses) {
    const statement = checkClause(clause, cites, claim, checking);
    if (typeof statement === 'string') return statement;
    statements.push(statement);
  }
  const isTranslated = statements.some(({ translated }) => translated);
  const terms = termsOfAll(statements);
  // Numbers and names are the same in any language.
  if (checking.translations().isStrayLanguage && !sharesWords(text, notes, COPIED, terms))
    return 'wrong language';
  const isRelated =
    (claim.introduces && endsWithColon(text) && terms.length <= LEAD_IN_WORDS) ||
    sharesWords(text, notes, MIN_SHARED, terms) ||
    (/\p{L}/u.test(text) && isTranslated);
  if (!isRelated) return 'unrelated to its notes';
  const { page, subject, headings } = checking;
  return checkDetails(text, { cites, notes, page, subject, headings, isTranslated }) ?? statements;
}

function statementOf({ text, cites }: Claim['clauses'][number]): Statement {
  return { text, cites, facts: inlineFacts(text), terms: lazy(() => new Set(termsOf(text))) };
}

function termsOfAll(statements: Statement[]): string[] {
  const lists = statements.map(({ terms }) => [...terms()]);
  return lists.length > 1 ? distinct(lists.flat()) : (lists[0] ?? []);
}

/** Checks a clause's hard facts, and settles what it cites. */
function checkClause(
  clause: Claim['clauses'][number],
  allCites: Source[],
  claim: Claim,
  { evidence, translations, subject }: Checking,
): Statement | DropReason {
  const { text, cites: own, facts, terms } = statementOf(clause);
  // A clause may name what the next one cites, and then cites that too.
  const fromOwn = findFactSources(facts.facts, own, evidence(own));
  let cites = typeof fromOwn === 'string' ? allCites : own;
  const factSources =
    typeof fromOwn === 'string'
      ? findFactSources(
          factsBesideNames(text, subject()).filter((fact) => !isCount(fact, claim)),
          cites,
          evidence(cites),
        )
      : fromOwn;
  if (typeof factSources === 'string') return factSources;

  // A footnote must not lead to a note that has nothing to do with the statement.
  const notes = evidence(cites);
  const translated = translations().translatedNotes(text, notes);
  const isRelevant = (note: NoteEvidence) =>
    [...terms()].some((term) => note.hasTerm(term)) ||
    facts.facts.some((fact) => note.holds(fact)) ||
    translated.includes(note);
  const relevant = notes.length > 1 ? notes.filter(isRelevant).map(({ note }) => note.path) : [];
  if (relevant.length > 0) cites = cites.filter(({ note }) => relevant.includes(note.path));
  return { text, facts, terms, cites, factSources, translated: translated.length > 0 };
}

/** The digits in a name of the page's subject, such as "B2B" or "Flat 14B", state nothing. */
function factsBesideNames(text: string, names: string[]): Fact[] {
  const words = new Set(names.flatMap((name) => name.match(NAME_WORD) ?? []));
  return inlineFacts(text.replace(NAME_WORD, (word) => (words.has(word) ? '' : word))).facts;
}

/** The "two" of "Two accounts disagree:" is borne out by a list of two. */
function isCount({ text, meanings }: Fact, { text: leadIn, listLength }: Claim): boolean {
  if (!listLength || /\d/.test(text)) return false;
  return meanings.flat().join() === String(listLength) && !hasUnit(leadIn, listLength);
}

function sharesWords(
  text: string,
  notes: NoteEvidence[],
  share: number,
  terms = termsOf(text),
): boolean {
  if (terms.length === 0) {
    const words = comparable(text).replace(/[.:]$/, '');
    return words !== '' && notes.some((note) => note.includes(words));
  }
  let missing = terms.length * share;
  return terms.some((term) => notes.some((note) => note.hasTerm(term)) && --missing <= 0);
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
  const remark = REMARK.exec(text.replaceAll('’', "'").replace(/^[\s(*_]+/, ''))?.[0];
  if (remark === undefined || notes.some((note) => note.includes(comparable(remark)))) return false;
  return !sharesWords(text, notes, RETOLD);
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
