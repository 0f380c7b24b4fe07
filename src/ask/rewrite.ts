import * as z from 'zod/mini';
import { dateOfSource } from '../compile/chronology';
import { escapeForRequest } from '../compile/request/escape';
import { strictObject } from '../compile/request/schema';
import type { Model } from '../llm/model';
import type { WikiSubject } from '../search/entries';
import type { Lookup } from '../search/lookup';
import { queryOf } from '../search/query';
import { parseJson } from '../util/json';
import { clip, compareText, foldCase } from '../util/strings';
import { REWRITE_PROMPT } from './prompts';

/** Keeps the request small in a vault of any size. */
const MAX_SUBJECTS = 60;
const QUESTION_LENGTH = 600;
const EARLIER_QUESTIONS = 3;
const REPLY_TOKENS = 80;
/** How much the model's words count, against the question's own. */
const TERMS_WEIGHT = 0.7;

const TEXT = { type: 'string' };
const SCHEMA = strictObject({
  terms: TEXT,
  subjects: { type: 'array', items: TEXT },
  from: TEXT,
  to: TEXT,
  tasks: { type: 'boolean' },
});

const day = z.catch(z.optional(z.iso.date()), undefined);
const reply = z.object({
  terms: z.catch(z.string(), ''),
  subjects: z.catch(z.array(z.string()), []),
  from: day,
  to: day,
  tasks: z.catch(z.boolean(), false),
});

/**
 * Has the model turn a question into search terms and filters, which works in any language and for
 * what is only implied. If that fails, what code made of the question stands.
 */
export async function rewriteQuestion(
  lookup: Lookup,
  questions: string[],
  { subjects, today, model }: { subjects: WikiSubject[]; today: string; model: Model },
): Promise<Lookup> {
  const newest = (subject: WikiSubject) => subject.sources.map(dateOfSource).sort().at(-1) ?? '';
  const byAge = subjects
    .map((subject) => ({ subject, date: newest(subject) }))
    .sort((a, b) => compareText(b.date, a.date));
  const offered = [...new Set([...lookup.subjects, ...byAge.map(({ subject }) => subject)])].slice(
    0,
    MAX_SUBJECTS,
  );
  const [question, ...earlier] = questions
    .toReversed()
    .map((text) => escapeForRequest(clip(text, QUESTION_LENGTH)));
  const lines = [
    todayLine(today),
    `<topics>${offered.map(({ title }) => escapeForRequest(title)).join(' | ')}</topics>`,
    ...earlier
      .slice(0, EARLIER_QUESTIONS)
      .reverse()
      .map((text) => `<earlier>${text}</earlier>`),
    `<question>${question}</question>`,
  ];
  const result = await model.ask({
    step: 'ask',
    system: REWRITE_PROMPT,
    user: lines.join('\n'),
    schema: SCHEMA,
    expectedTokens: REPLY_TOKENS,
    notes: [],
    derivedFrom: [...new Set(offered.flatMap((subject) => subject.notes))],
    priority: 0,
    // Asking again would cost more than this step is worth.
    usable: () => true,
  });
  const read = result.ok ? reply.safeParse(parseJson(result.text)).data : undefined;
  if (!read) return lookup;

  const titles = new Set(read.subjects.map(foldCase));
  const { from, to } = read;
  return {
    query: new Map([...queryOf([read.terms, TERMS_WEIGHT]), ...lookup.query]),
    subjects: [
      ...new Set([
        ...lookup.subjects,
        ...offered.filter(({ title }) => titles.has(foldCase(title))),
      ]),
    ],
    period: from || to ? { from: from ?? '0', to: to ?? today } : lookup.period,
    wantsTasks: lookup.wantsTasks || read.tasks,
  };
}

export function todayLine(today: string): string {
  const weekday = new Date(today).toLocaleDateString('en', { weekday: 'long', timeZone: 'UTC' });
  return `Today: ${weekday} ${today}`;
}
