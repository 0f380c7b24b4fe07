import type { LinkRef } from '../../markdown/links';
import { isExhibit, type Note, type Passage, type Source } from '../../sources/note';
import { followsFromNote } from '../../text/facts/calendar';
import { type Fact, holds, joinFacts } from '../../text/facts/facts';
import { proseOf } from '../../text/language';
import { termsOf } from '../../text/terms';
import { flatMap, groupBy } from '../../util/lists';
import { once } from '../../util/once';
import { pathsOf } from '../../wiki/render/draft';
import { comparable, factsIn, inlineFacts, linksIn, termsIn } from '../analysis';

/** Markdown reads "83. Lives alone." as a list's item, but lists seldom count that far. */
const OPENING_NUMBER = /^(?:[3-9]\d|\d{3})(?=\. )/;

const factsWithHeadings = once((passage: Passage) => {
  const facts = factsIn(passage);
  const opening = OPENING_NUMBER.exec(passage.text) ?? [];
  const above = [...passage.headings, ...opening].map(inlineFacts);
  return above.length === 0 ? facts : joinFacts([facts, ...above]);
});

const contextFacts = once((note: Note) => joinFacts(contextOf(note).map(inlineFacts)));

function contextOf({ title, date = '', properties }: Note): string[] {
  return [title, date, ...Object.entries(properties).map((entry) => entry.join(': '))];
}

/**
 * One note as the model saw it: its title, date and properties, and the passages that were sent.
 * Each is analysed only when a check needs it. Exhibits are long and seldom needed, so they go last.
 */
export class NoteEvidence {
  private readonly passages: Passage[];
  private comparableText?: string;
  private contextTerms?: Set<string>;

  constructor(
    readonly note: Note,
    readonly sources: Source[],
  ) {
    const passages = sources.map(({ passage }) => passage);
    this.passages = passages.sort((a, b) => Number(isExhibit(a)) - Number(isExhibit(b)));
  }

  get prose(): string {
    return this.passages.flatMap((each) => (isExhibit(each) ? [] : proseOf(each.text))).join('\n');
  }

  get links(): LinkRef[] {
    return this.passages.flatMap(linksIn);
  }

  get text(): string {
    const texts = this.sources.flatMap(({ passage }) => [...passage.headings, passage.text]);
    return [...contextOf(this.note), ...new Set(texts)].join('\n');
  }

  /** Whether it has these very words, whatever their case and spacing. */
  includes(words: string): boolean {
    return (this.comparableText ??= comparable(this.text)).includes(words);
  }

  /** Whether it names a weekday or a month, or one of its dates implies it. */
  hasDay(word: string): boolean {
    const facts = joinFacts([contextFacts(this.note), ...this.passages.map(factsWithHeadings)]);
    return followsFromNote(word, this.text, facts, this.note.date);
  }

  hasTerm(term: string): boolean {
    if (!this.contextTerms) {
      const headings = new Set(this.passages.flatMap((passage) => passage.headings));
      this.contextTerms = new Set(termsOf([...contextOf(this.note), ...headings].join('\n')));
    }
    return (
      this.contextTerms.has(term) || this.passages.some((passage) => termsIn(passage).has(term))
    );
  }

  holds(fact: Fact): boolean {
    if (this.passages.some((passage) => passageHolds(passage, fact))) return true;
    const context = contextFacts(this.note);
    // The parts of a date may stand in different places.
    const sets = [context, ...this.passages.map(factsWithHeadings)];
    const hasKey = (key: string) => sets.some(({ keys }) => keys.has(key));
    return holds(context, fact) || fact.meanings.some((keys) => keys.every(hasKey));
  }

  /** The passages that a fact of this note comes from. None if it is from the title or the like. */
  sourcesOf(fact: Fact): Source[] {
    if (holds(contextFacts(this.note), fact)) return [];
    const whole = this.sources.find(({ passage }) => passageHolds(passage, fact));
    if (whole) return [whole];
    const keys = fact.meanings.flat();
    return this.sources.filter(({ passage }) =>
      keys.some((key) => factsWithHeadings(passage).keys.has(key)),
    );
  }
}

function passageHolds(passage: Passage, fact: Fact): boolean {
  return holds(factsWithHeadings(passage), fact);
}

/** Returns the evidence of the notes that these passages stand in. */
export type Evidence = (cites: Source[]) => NoteEvidence[];

export function evidenceOf(sent: Source[]): Evidence {
  const byNote = [...groupBy(sent, ({ note }) => note)];
  const byPath = new Map(byNote.map(([note, own]) => [note.path, new NoteEvidence(note, own)]));
  return (cites) => flatMap(pathsOf(cites), (path) => byPath.get(path) ?? []);
}

/** The passages, beyond those cited, that the facts come from, or the first kind that is lacking. */
export function findFactSources(
  facts: Fact[],
  cites: Source[],
  notes: NoteEvidence[],
): Source[] | `unsourced ${Fact['kind']}` {
  const found = new Set<Source>();
  for (const fact of facts) {
    if (cites.some(({ passage }) => passageHolds(passage, fact))) continue;
    const note = notes.find((evidence) => evidence.holds(fact));
    if (!note) return `unsourced ${fact.kind}`;
    for (const source of note.sourcesOf(fact)) found.add(source);
  }
  return [...found];
}
