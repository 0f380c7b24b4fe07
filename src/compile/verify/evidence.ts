import { findLinks, type LinkRef } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { isExhibit, type Note, type Passage, type Source } from '../../sources/note';
import { type Fact, type FactSet, factsOf, holds, joinFacts } from '../../text/facts/facts';
import { termsOf } from '../../text/terms';
import { groupBy } from '../../util/lists';
import type { Statement } from '../../wiki/render/draft';
import { remarkIn } from './remarks';

/**
 * Remembers a result on its argument, in a property that no copy takes along. With a WeakMap of so
 * many entries, a full garbage collection stalls the interface several times as long.
 */
function once<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const slot = Symbol();
  return (key) => {
    if (!(slot in key)) Object.defineProperty(key, slot, { value: compute(key) });
    return (key as Record<symbol, V>)[slot] as V;
  };
}

export const factsOfPassage = once(({ text }: Passage) => factsOf(text));

export const termsOfPassage = once(({ text }: Passage) => new Set(termsOf(text)));

export const factsOfStatement = once(({ text }: Statement) => factsOfLine(text));

/** The facts of text within a line, where a leading "42." is a number and not a list's numbering. */
export function factsOfLine(text: string): FactSet {
  return factsOf(`¶ ${text}`);
}

/** The facts of a title or heading, as it was written and as it will be shown. */
export function factsOfLabel(text: string): Fact[] {
  return [text, plainLine(text)].flatMap((form) => factsOfLine(form).facts);
}

const factsWithHeadings = once((passage: Passage) =>
  passage.headings.length === 0
    ? factsOfPassage(passage)
    : joinFacts([factsOfPassage(passage), ...passage.headings.map(factsOfLine)]),
);

const factsOfContext = once((note: Note) => joinFacts(contextOf(note).map(factsOfLine)));

function contextOf({ title, date = '', properties }: Note): string[] {
  return [title, date, ...Object.entries(properties).map((entry) => entry.join(': '))];
}

/** Text as it is compared letter by letter. */
export function folded(text: string): string {
  return text
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[\s>]+/g, ' ')
    .trim();
}

/**
 * One note as the model saw it: its title, date and properties, and the passages that were sent.
 * It is read only when a statement first cites it.
 */
export class Evidence {
  private readonly known: {
    text?: string;
    terms?: Set<string>;
    facts?: FactSet;
    links?: LinkRef[];
  } = {};

  constructor(
    readonly note: Note,
    readonly sources: Source[],
  ) {}

  get text(): string {
    return (this.known.text ??= folded(this.sent));
  }

  get terms(): Set<string> {
    return (this.known.terms ??= new Set(termsOf(this.sent)));
  }

  private get sent(): string {
    const texts = this.sources.flatMap(({ passage }) => [...passage.headings, passage.text]);
    return [...contextOf(this.note), ...new Set(texts)].join('\n');
  }

  get prose(): string {
    const passages = this.sources.map(({ passage }) => passage).filter((each) => !isExhibit(each));
    return passages.map(({ text }) => proseOf(text)).join('\n');
  }

  get links(): LinkRef[] {
    return (this.known.links ??= this.sources.flatMap(({ passage }) => findLinks(passage.text)));
  }

  holds(fact: Fact): boolean {
    this.known.facts ??= joinFacts([
      factsOfContext(this.note),
      ...this.sources.map(({ passage }) => factsWithHeadings(passage)),
    ]);
    return holds(this.known.facts, fact);
  }

  /** The passages that a fact of this note comes from. None if it is from the title or the like. */
  lendersOf(fact: Fact): Source[] {
    if (holds(factsOfContext(this.note), fact)) return [];
    const whole = this.sources.find((source) => vouches(source, fact));
    if (whole) return [whole];
    const keys = fact.meanings.flat();
    return this.sources.filter(({ passage }) =>
      keys.some((key) => factsWithHeadings(passage).keys.has(key)),
    );
  }
}

function vouches({ passage }: Source, fact: Fact): boolean {
  return holds(factsWithHeadings(passage), fact);
}

/** What each note of these sources can vouch for, by its path. */
export function evidenceOf(sources: Iterable<Source>): Map<string, Evidence> {
  const byNote = [...groupBy(sources, ({ note }) => note)];
  return new Map(byNote.map(([note, own]) => [note.path, new Evidence(note, own)]));
}

/**
 * Traces hard facts to these notes. The answer names the first kind that they lack, or else the
 * passages, beyond those cited, that the facts come from.
 */
export function trace(
  facts: Fact[],
  cites: Source[],
  notes: Evidence[],
): `unsourced ${Fact['kind']}` | Source[] {
  const factSources = new Set<Source>();
  for (const fact of facts) {
    if (cites.some((source) => vouches(source, fact))) continue;
    const note = notes.find((evidence) => evidence.holds(fact));
    if (!note) return `unsourced ${fact.kind}`;
    for (const lender of note.lendersOf(fact)) factSources.add(lender);
  }
  return [...factSources];
}

/** Roughly the text without its code, links and marks: enough to tell its language by. */
export function proseOf(text: string): string {
  return text.replace(/`[^`]*`|\[[^[\]]*\]+|\bhttps?:\S+/g, ' ');
}

/** Whether a text reads as the model's refusal or remark, in words that these notes do not use. */
export function isRemark(text: string, notes: Evidence[]): boolean {
  const remark = remarkIn(text);
  return remark !== undefined && !notes.some((note) => note.text.includes(folded(remark)));
}
