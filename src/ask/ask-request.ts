import { ASK_PROMPT } from '../compile/request/prompts';
import { formatNotes, escapeForRequest, requestText } from '../compile/request/write-request';
import { estimateTokens } from '../llm/tokens';
import { type Note, type Passage, type Source, sourcesOf } from '../sources/note';

export interface Turn {
  question: string;
  markdown: string;
}

/** A note that the search found, with its passages in order of merit. */
export interface Found {
  note: Note;
  passages: Passage[];
}

/** More text than this makes an answer dearer and slower, and seldom better. */
const MOST_TOKENS = 8000;
/** The most of the notes' allowance that one note may take before the others have had theirs. */
const FAIR_SHARE = 1 / 4;
const EARLIER_SHARE = 1 / 5;
const ID_TOKENS = 8;

/** The user text for a question, within `budget`. `ids` is empty if no passage fits. */
export function askRequest(
  question: string,
  earlier: Turn[],
  found: Found[],
  budget: number,
): { user: string; ids: Map<string, Source> } {
  const space = budget - estimateTokens(ASK_PROMPT);
  const tail =
    conversation(earlier, Math.min(space, MOST_TOKENS) * EARLIER_SHARE) +
    `\n<question>${escapeForRequest(question)}</question>`;
  // Tags and headings take space too, so the allowance shrinks until the whole fits.
  for (let allowance = Math.min(space - estimateTokens(tail), MOST_TOKENS); ; allowance *= 0.8) {
    const { text, ids } = formatNotes(choose(found, allowance));
    if (ids.size === 0 || estimateTokens(text + tail) <= space) return { user: text + tail, ids };
  }
}

/** The latest turns that fit, without their footnotes. */
function conversation(earlier: Turn[], allowance: number): string {
  const turns: string[] = [];
  for (const { question, markdown } of [...earlier].reverse()) {
    const answer = markdown.replace(/^\[\^[\w-]+\]:.*|\[\^[\w-]+\]/gm, '').trim();
    const turn = [`Q: ${question}\nA: ${answer}`, `Q: ${question}`].find(
      (text) => estimateTokens(text) <= allowance,
    );
    if (turn === undefined) break;
    allowance -= estimateTokens(turn);
    turns.unshift(escapeForRequest(turn));
  }
  return turns.length > 0 ? `\n<earlier>\n${turns.join('\n')}\n</earlier>` : '';
}

/** The best passages of the best notes, in the order in which each note has them. */
function choose(found: Found[], allowance: number): Source[] {
  const chosen = new Set<Passage>();
  let left = allowance;
  for (const share of [allowance * FAIR_SHARE, allowance]) {
    for (const { passages } of found) {
      let spent = 0;
      for (const passage of passages) {
        if (spent >= share || left < ID_TOKENS) break;
        if (chosen.has(passage)) continue;
        const tokens = ID_TOKENS + estimateTokens(requestText(passage));
        if (tokens > left) continue;
        chosen.add(passage);
        spent += tokens;
        left -= tokens;
      }
    }
  }
  return found.flatMap(({ note }) => sourcesOf(note).filter(({ passage }) => chosen.has(passage)));
}
