import { factsOf, type Fact } from '../../notes/facts';
import { mapLinks } from '../../notes/links';
import { maskAtoms, replaceMasked } from '../../notes/mask';
import type { Source } from '../../notes/note';
import { termsOf } from '../../notes/terms';
import type { Statement } from '../../wiki/draft';
import { evidenceOf, folded, trace, type Evidence } from './evidence';
import { remarkIn } from './remarks';
import type { Clause } from './sentences';

/** Why a text does not reach the page. */
export type Reason =
  | 'no citation'
  | `unsourced ${Fact['kind']}`
  | 'unsourced markup'
  | 'unrelated to its notes'
  | 'remark'
  | 'repeated';

/** At least this share of a sentence's words stand in its notes. Paraphrase keeps far more. */
const LEAST_SHARED = 0.2;
/** "For example:" need not share a word with the code that it announces. */
const MOST_CONNECTING_TERMS = 2;

/** Decides what may stand on one page, given the passages that were sent for it. */
export class Judge {
  private readonly notes: Map<string, Evidence>;
  private readonly translated = new Map<Evidence, boolean>();

  constructor(
    private readonly ids: Map<string, Source>,
    /** The language of the reply, and whether the user asked for one. */
    private readonly language: { name: string | undefined; isSet: boolean },
  ) {
    this.notes = evidenceOf(ids.values());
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

    const remark = remarkIn(whole);
    if (remark && !notes.some(({ text }) => text.includes(folded(remark)))) return 'remark';
    if (hasForeignHtml(whole, notes)) return 'unsourced markup';

    const statements: Statement[] = [];
    for (const [index, text] of texts.entries()) {
      const statement = this.statement(text, cited[index] ?? [], all);
      if (typeof statement === 'string') return statement;
      statements.push(statement);
    }
    const terms = new Set(termsOf(whole));
    const connects = announces && terms.size <= MOST_CONNECTING_TERMS;
    const isRelated =
      connects ||
      this.isDrawnFrom(notes, whole, terms) ||
      (/\p{L}/u.test(whole) && statements.some(({ translated }) => translated));
    return isRelated ? statements : 'unrelated to its notes';
  }

  /** Checks a heading against what stands under it. The answer is the passages that it draws on. */
  label(text: string, under: Source[]): Source[] | Reason {
    const notes = this.notesOf(under);
    const remark = remarkIn(text);
    if (remark && !notes.some((note) => note.text.includes(folded(remark)))) return 'remark';
    if (hasForeignHtml(text, notes)) return 'unsourced markup';
    // Its section may yet be split, so even a cited passage counts as a lender.
    const traced = trace(factsOf(text).facts, [], notes);
    return Array.isArray(traced) ? traced : `unsourced ${traced.kind}`;
  }

  private statement(text: string, own: Source[], ofSentence: Source[]): Statement | Reason {
    const { facts } = factsOf(text);
    // A clause may name what the next one cites, and then cites that too.
    const isEnough = facts.every((fact) => this.notesOf(own).some((note) => note.holds(fact)));
    const cited = isEnough ? own : ofSentence;
    const notes = this.notesOf(cited);
    const lenders = trace(facts, cited, notes);
    if (!Array.isArray(lenders)) return `unsourced ${lenders.kind}`;

    // A footnote must not lead to a note that has nothing to do with the statement.
    const terms = termsOf(text);
    const relevant = notes.filter(
      (note) =>
        terms.some((term) => note.terms.has(term)) ||
        facts.some((fact) => note.holds(fact)) ||
        this.isTranslated(note),
    );
    const paths = new Set((relevant.length > 0 ? relevant : notes).map(({ note }) => note.path));
    const statement: Statement = { text, cites: cited.filter(({ note }) => paths.has(note.path)) };
    if (lenders.length > 0) statement.lenders = lenders;
    if (notes.some((note) => this.isTranslated(note))) statement.translated = true;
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

  /** A note is translated for a set language, or to join notes in the language of the reply. */
  private isTranslated(note: Evidence): boolean {
    if (this.translated.size === 0) {
      const { name, isSet } = this.language;
      const languages = [...this.notes.values()].map((each) => [each, each.language] as const);
      const isMixed = languages.some(([, language]) => language === name);
      for (const [each, language] of languages) {
        const differs = language !== name;
        const mayDiffer = differs || name === undefined;
        this.translated.set(
          each,
          isSet ? mayDiffer : isMixed && differs && Boolean(name && language),
        );
      }
    }
    return this.translated.get(note) ?? false;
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
    return [...new Set(sources.map(({ note }) => note.path))].flatMap(
      (path) => this.notes.get(path) ?? [],
    );
  }
}

function hasForeignHtml(text: string, notes: Evidence[]): boolean {
  if (!text.includes('<')) return false;
  let found = false;
  replaceMasked(text, maskAtoms(text), /<[a-z/!?%][^<>]*/gi, (tag) => {
    found ||= !notes.some((note) => note.text.includes(folded(tag)));
    return tag;
  });
  return found;
}
