import { ASK_PROMPT } from '../compile/request/prompts';
import { formatNotes, escapeForRequest, requestText } from '../compile/request/write-request';
import { estimateTokens } from '../llm/tokens';
import { type Note, type Passage, type Source, sourcesOf } from '../sources/note';
import type { Answer } from './answer';

/** A note that the search found, with its best passages first. */
export interface FoundNote {
  note: Note;
  passages: Passage[];
}

/** More text than this makes an answer costlier and slower, and seldom better. */
const MAX_TOKENS = 8000;
/** The most of the notes' allowance that one note may take before the others have had theirs. */
const NOTE_SHARE = 1 / 4;
/** The most that earlier questions and answers may take. */
const EARLIER_SHARE = 1 / 5;
const ID_TOKENS = 8;

/** The user text for a question, within `budget`. `ids` is empty if no passage fits. */
export function askRequest(
  question: string,
  earlier: Answer[],
  found: FoundNote[],
  budget: number,
): { user: string; ids: Map<string, Source> } {
  const space = budget - estimateTokens(ASK_PROMPT);
  const tail =
    conversation(earlier, Math.min(space, MAX_TOKENS) * EARLIER_SHARE) +
    `\n<question>${escapeForRequest(question)}</question>`;
  // Tags and headings take space too, so the allowance shrinks until the whole fits.
  for (let allowance = Math.min(space - estimateTokens(tail), MAX_TOKENS); ; allowance *= 0.8) {
    const { text, ids } = formatNotes(choosePassages(found, allowance));
    if (ids.size === 0 || estimateTokens(text + tail) <= space) return { user: text + tail, ids };
  }
}

/** The latest turns that fit, without their footnotes. */
function conversation(earlier: Answer[], allowance: number): string {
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
function choosePassages(found: FoundNote[], allowance: number): Source[] {
  const chosen = new Set<Passage>();
  let left = allowance;
  for (const share of [allowance * NOTE_SHARE, allowance]) {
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
