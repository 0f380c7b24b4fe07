import { inDateOrder } from '../compile/chronology';
import { escapeForRequest } from '../compile/request/escape';
import { formatNotes, requestText } from '../compile/request/write-request';
import { estimateTokens } from '../llm/tokens';
import type { Note, Source } from '../sources/note';
import type { Answer } from './answer';
import { ASK_PROMPT } from './prompts';
import { todayLine } from './rewrite';

/** More text than this makes an answer costlier and slower, and seldom better. */
const MAX_TOKENS = 9000;
/** The most of the notes' allowance that one note may take before the others have had theirs. */
const NOTE_SHARE = 1 / 4;
/** The most that earlier questions and answers may take. */
const EARLIER_SHARE = 1 / 5;
const ID_TOKENS = 8;

export interface AskLimits {
  /** Of input, by `estimateTokens`. */
  tokens: number;
  notes: number;
}

/** The user text for a question, from the best of `found`. `ids` is empty if no passage fits. */
export function askRequest(
  { question, earlier, today }: { question: string; earlier: Answer[]; today: string },
  found: Source[],
  limits: AskLimits,
): { user: string; ids: Map<string, Source> } {
  const space = Math.min(limits.tokens, MAX_TOKENS) - estimateTokens(ASK_PROMPT);
  const tail = `\n${todayLine(today)}${conversation(earlier, space * EARLIER_SHARE)}\n<question>${escapeForRequest(question)}</question>`;
  // Tags and headings take space too, so the allowance shrinks until the whole fits.
  for (let tokens = space - estimateTokens(tail); ; tokens *= 0.9) {
    const { text, ids } = formatNotes(inDateOrder(choosePassages(found, { ...limits, tokens })));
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

/** The best passages that fit. No note takes more than its share until the others have had theirs. */
function choosePassages(found: Source[], limits: AskLimits): Source[] {
  const chosen = new Set<Source>();
  const spent = new Map<Note, number>();
  let left = limits.tokens;
  for (const share of [limits.tokens * NOTE_SHARE, limits.tokens]) {
    for (const source of found) {
      const own = spent.get(source.note);
      const isFull = own === undefined ? spent.size >= limits.notes : own >= share;
      if (isFull || chosen.has(source) || left < ID_TOKENS) continue;
      const tokens = ID_TOKENS + estimateTokens(requestText(source.passage));
      if (tokens > left) continue;
      chosen.add(source);
      spent.set(source.note, (own ?? 0) + tokens);
      left -= tokens;
    }
  }
  return [...chosen];
}
