import type { Passage } from '../../notes/note';
import type { Statement } from '../../wiki/render/draft';
import { folded } from './evidence';

const ANOTHER_TRY =
  /\b(?:re-?writ|re-?do|revis|corrected|again|start over|(?:second|final) (?:draft|version))/i;

/**
 * Recognises a second draft. A sentence is a repeat if it was said before of the same passages, or
 * if the model has started over and it cites only what the first draft did. One that is said again
 * of other passages is no repeat, but its twin can speak for it.
 */
export class Repeats {
  private readonly said = new Map<string, Set<Passage>>();
  private readonly headings = new Set<string>();
  private readonly firstDraft = new Set<Passage>();
  private readonly inBody = new Set<Passage>();
  private cited: Passage[] = [];
  private readonly twins = new Map<string, Statement[]>();
  /** The statements that have gained a twin's sources. */
  readonly widened = new Set<Statement>();

  startOver(): void {
    for (const passage of this.cited) this.firstDraft.add(passage);
    this.cited = [];
  }

  heading(text: string): void {
    if (this.headings.has(folded(text))) this.startOver();
    this.headings.add(folded(text));
  }

  remark(text: string): void {
    if (ANOTHER_TRY.test(text)) this.startOver();
  }

  /** Whether this sentence is a repeat. The body may open with what the lead has said. */
  has(sentence: Statement[], inLead: boolean, mayRecur: boolean): boolean {
    const passages = sentence.flatMap(({ cites }) => cites.map(({ passage }) => passage));
    if (passages.every((passage) => this.firstDraft.has(passage))) return true;
    const text = folded(sentence.map((statement) => statement.text).join(' '));
    const saidOf = this.said.get(text) ?? new Set();
    const isSaid = (passage: Passage) =>
      saidOf.has(passage) && (inLead || this.inBody.has(passage));
    if (!mayRecur && passages.every(isSaid)) return true;
    this.said.set(text, saidOf);
    for (const passage of passages) {
      saidOf.add(passage);
      if (inLead || this.inBody.has(passage)) continue;
      this.inBody.add(passage);
      this.cited.push(passage);
    }
    return false;
  }

  /** Whether the very same sentence stands earlier. If so, that one now has this one's sources too. */
  mergeWithTwin(sentence: Statement[], inLead: boolean): boolean {
    const key = [inLead, ...sentence.map(({ text }) => text)].join('\n');
    const twin = this.twins.get(key);
    if (!twin) this.twins.set(key, sentence);
    twin?.forEach((statement, i) => this.widened.add(addSources(statement, sentence[i])));
    return twin !== undefined;
  }
}

export function addSources(statement: Statement, other: Statement = statement): Statement {
  statement.cites = [...new Set([...statement.cites, ...other.cites])];
  statement.lenders = [...new Set([statement, other].flatMap(({ lenders = [] }) => lenders))];
  return statement;
}
