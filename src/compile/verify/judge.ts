import { mapLinks } from '../../markdown/links';
import { maskAtoms, replaceMasked } from '../../markdown/mask';
import type { Source } from '../../sources/note';
import type { Fact } from '../../text/facts/facts';
import { termsOf } from '../../text/terms';
import { pathsOf, type Statement } from '../../wiki/render/draft';
import {
  type Evidence,
  evidenceOf,
  factsOfLabel,
  factsOfStatement,
  folded,
  isRemark,
  trace,
} from './evidence';
import type { Clause } from './sentences';
import { Translations } from './translations';

/** Why a text does not reach the page. */
export type Reason =
  | 'no citation'
  | `unsourced ${Fact['kind']}`
  | 'unsourced markup'
  | 'unrelated to its notes'
  | 'remark'
  | 'repeated';

export interface Dropped {
  text: string;
  reason: Reason;
}

/** At least this share of a sentence's words stand in its notes. Paraphrase keeps far more. */
const LEAST_SHARED = 0.2;
/** A short line such as "These problems arose:" need not share a word with what it announces. */
const LEAD_IN_WORDS = 3;
const TAG = /<%[^<>]*|<[a-z/!?][^<>]*(?=>)/gi;

/** Decides what may stand on one page, given the passages that were sent for it. */
export class Judge {
  private readonly notes: Map<string, Evidence>;
  private readonly translations: Translations;

  /** `texts` are what the reply says of these passages, and `language` what the user asked for. */
  constructor(
    private readonly ids: Map<string, Source>,
    texts: string[],
    language: string,
  ) {
    this.notes = evidenceOf(ids.values());
    this.translations = new Translations([...this.notes.values()], texts, language);
  }

  sourcesOf(ids: string[]): Source[] {
    return [...new Set(ids)].flatMap((id) => this.ids.get(id) ?? []);
  }

  /** The statements of a sentence, or why it is dropped. */
  sentence(clauses: Clause[], announces = false): Statement[] | Reason {
    const cited = clauses.map(({ ids }) => this.sourcesOf(ids));
    if (cited.some((sources) => sources.length === 0)) return 'no citation';
    const all = [...new Set(cited.flat())];
    const notes = this.notesOf(all);
    const texts = clauses.map(({ text }) => this.repaired(text, notes));
    const whole = texts.join(' ');

    const objection = objectionTo(whole, notes);
    if (objection) return objection;

    const statements: Statement[] = [];
    for (const [index, text] of texts.entries()) {
      const statement = this.statement(text, cited[index] ?? [], all);
      if (typeof statement === 'string') return statement;
      statements.push(statement);
    }
    const terms = new Set(termsOf(whole));
    const connects = announces && /[:：]$/.test(whole) && terms.size <= LEAD_IN_WORDS;
    const isRelated =
      connects ||
      this.isDrawnFrom(notes, whole, terms) ||
      (/\p{L}/u.test(whole) && statements.some(({ translated }) => translated));
    return isRelated ? statements : 'unrelated to its notes';
  }

  /** Checks a heading against what stands under it. The answer is the passages that it draws on. */
  label(text: string, under: Source[]): Source[] | Reason {
    const notes = this.notesOf(under);
    // Its section may yet be split, so even a cited passage counts as a lender.
    return objectionTo(text, notes) ?? trace(factsOfLabel(text), [], notes);
  }

  private statement(text: string, own: Source[], ofSentence: Source[]): Statement | Reason {
    const statement: Statement = { text, cites: own };
    const { facts } = factsOfStatement(statement);
    // A clause may name what the next one cites, and then cites that too.
    const isEnough = facts.every((fact) => this.notesOf(own).some((note) => note.holds(fact)));
    const cited = isEnough ? own : ofSentence;
    const notes = this.notesOf(cited);
    const factSources = trace(facts, cited, notes);
    if (typeof factSources === 'string') return factSources;

    // A footnote must not lead to a note that has nothing to do with the statement.
    const terms = termsOf(text);
    const translated = this.translations.of(text, notes);
    const relevant = notes.filter(
      (note) =>
        terms.some((term) => note.terms.has(term)) ||
        facts.some((fact) => note.holds(fact)) ||
        translated.includes(note),
    );
    const paths = new Set((relevant.length > 0 ? relevant : notes).map(({ note }) => note.path));
    statement.cites = cited.filter(({ note }) => paths.has(note.path));
    if (factSources.length > 0) statement.factSources = factSources;
    if (translated.length > 0) statement.translated = true;
    return statement;
  }

  private isDrawnFrom(notes: Evidence[], text: string, terms: Set<string>): boolean {
    if (terms.size === 0) {
      const words = folded(text).replace(/[.:]$/, '');
      return words !== '' && notes.some((note) => note.text.includes(words));
    }
    const shared = [...terms].filter((term) => notes.some((note) => note.terms.has(term)));
    return shared.length >= terms.size * LEAST_SHARED;
  }

  /** Mends what can be mended without a guess: stray footnote marks, and links cut to a name. */
  private repaired(written: string, notes: Evidence[]): string {
    if (!written.includes('[')) return written;
    const text = replaceMasked(written, maskAtoms(written), / ?\[\^[^[\]\s]*\]/g, () => '');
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

  private notesOf(sources: Source[]): Evidence[] {
    return pathsOf(sources).flatMap((path) => this.notes.get(path) ?? []);
  }
}

/** What rules a text out, whatever its facts. */
function objectionTo(text: string, notes: Evidence[]): Reason | undefined {
  if (isRemark(text, notes)) return 'remark';
  const tags = text.includes('<') ? [...maskAtoms(text).matchAll(TAG)] : [];
  const isSourced = ({ 0: { length }, index }: RegExpExecArray) =>
    notes.some((note) => note.text.includes(folded(text.slice(index, index + length))));
  return tags.every(isSourced) ? undefined : 'unsourced markup';
}
