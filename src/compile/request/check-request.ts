import * as z from 'zod/mini';
import type { Request } from '../../llm/model';
import { estimateTokens } from '../../llm/tokens';
import { positionOf } from '../../sources/neighbours';
import type { Source } from '../../sources/note';
import { parseJson } from '../../util/json';
import { distinct } from '../../util/lists';
import { byPassage, pathsOf } from '../../wiki/render/draft';
import { asAttribute, escapedLine } from './escape';
import { CHECK_PROMPT, PLAN_PRIORITY } from './prompts';
import { strictObject } from './schema';
import { formatNotes } from './write-request';

/** A sentence or a table's row, with the passages that it rests on. */
export interface CitedStatement {
  text: string;
  sources: Source[];
  /** The title of its page. */
  page: string;
}

/** A list of ids, and nearly always a short one. */
const REPLY_TOKENS = 40;
const SCHEMA = strictObject({ failed: { type: 'array', items: { type: 'string' } } });
const replySchema = z.object({ failed: z.array(z.union([z.string(), z.number()])) });

export function checkRequest(statements: CitedStatement[]): Request {
  const sources = [...byPassage(statements.flatMap((each) => each.sources)).values()];
  const inOrder = pathsOf(sources).flatMap((path) =>
    sources.filter(({ note }) => note.path === path).sort((a, b) => positionOf(a) - positionOf(b)),
  );
  const { text: notes, ids } = formatNotes(inOrder);
  const idOf = new Map([...ids].map(([id, { passage }]) => [passage, id]));
  const lines = statements.map(({ text, sources: own, page }, index) => {
    const cites = distinct(own.map(({ passage }) => idOf.get(passage))).join(', ');
    return `<statement id="s${index + 1}" page="${asAttribute(page)}" cites="${cites}">${escapedLine(text)}</statement>`;
  });
  return {
    step: 'check',
    system: CHECK_PROMPT,
    user: [notes, ...lines].join('\n'),
    schema: SCHEMA,
    expectedTokens: REPLY_TOKENS,
    notes: pathsOf(sources),
    // Checks go first, since a finished page waits for them.
    priority: PLAN_PRIORITY,
    usable: (text) => failedIn(text, statements) !== undefined,
  };
}

/** The statements that a reply names. Undefined if it is malformed, or names one that was not sent. */
export function failedIn<T>(reply: string, statements: T[]): T[] | undefined {
  const ids = replySchema.safeParse(parseJson(reply)).data?.failed;
  const failed = ids?.flatMap(
    (id) => statements[Number(/^\W*s?(\d+)\W*$/i.exec(`${id}`)?.[1]) - 1] ?? [],
  );
  return failed?.length === ids?.length ? failed : undefined;
}

/** About the size of the check that follows a write request. */
export function checkTokensAfter({ user, expectedTokens }: Request) {
  return { input: estimateTokens(CHECK_PROMPT + user) + expectedTokens, output: REPLY_TOKENS };
}
