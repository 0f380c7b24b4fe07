import type { Passage } from '../../sources/note';
import { flatMap } from '../../util/lists';
import type { Statement } from '../../wiki/render/draft';
import { comparable } from '../analysis';

const ANOTHER_TRY =
  /\b(?:re-?writ|re-?do|revis|corrected|again|start over|(?:second|final) (?:draft|version))/i;

/**
 * Recognises a second draft. A sentence is a repeat if it was said before of the same passages, or
 * if the model has started over and it cites only what the first draft did.
 */
export class Repeats {
  private readonly said = new Map<string, Set<Passage>>();
  private readonly headings = new Set<string>();
  private readonly firstDraft = new Set<Passage>();
  private readonly inBody = new Set<Passage>();
  private cited: Passage[] = [];

  startOver(): void {
    for (const passage of this.cited) this.firstDraft.add(passage);
    this.cited = [];
  }

  addHeading(text: string): void {
    if (this.headings.has(comparable(text))) this.startOver();
    this.headings.add(comparable(text));
  }

  addRemark(text: string): void {
    if (ANOTHER_TRY.test(text)) this.startOver();
  }

  /** Records a sentence, unless it is a repeat. The body may open with what the lead has said. */
  isRepeat(sentence: Statement[], inLead: boolean, mayRecur: () => boolean): boolean {
    const passages = flatMap(sentence, ({ cites }) => cites.map(({ passage }) => passage));
    if (passages.every((passage) => this.firstDraft.has(passage))) return true;
    const text = comparable(sentence.map((statement) => statement.text).join(' '));
    const saidOf = this.said.get(text) ?? new Set();
    const isSaid = (passage: Passage) =>
      saidOf.has(passage) && (inLead || this.inBody.has(passage));
    if (passages.every(isSaid) && !mayRecur()) return true;
    this.said.set(text, saidOf);
    for (const passage of passages) {
      saidOf.add(passage);
      if (inLead || this.inBody.has(passage)) continue;
      this.inBody.add(passage);
      this.cited.push(passage);
    }
    return false;
  }
}
