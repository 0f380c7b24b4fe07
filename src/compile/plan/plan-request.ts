import * as z from 'zod';
import type { Request } from '../../llm/model';
import { parseJson } from '../../util/json';
import { roomName } from '../../wiki/names';
import { PLAN_PROMPT } from '../request/prompts';
import { escapeForRequest } from '../request/write-request';
import type { PlanItem } from './digests';

const TOKENS_PER_ENTRY = 16;
const MAX_TITLE_LENGTH = 100;

const entry = z.object({ id: z.string(), topic: z.string() });
const STRING = { type: 'string' };
const SCHEMA = strict({ notes: { type: 'array', items: strict({ id: STRING, topic: STRING }) } });

/** The JSON Schema of an object, in the form that providers' strict modes demand. */
function strict(properties: object) {
  const required = Object.keys(properties);
  return { type: 'object', properties, required, additionalProperties: false };
}

export interface PlanQuestion {
  room: string;
  language: string;
  /** How many topics the items should use, the offered ones included. */
  wanted: number;
  offered: string[];
  items: PlanItem[];
}

export function planRequest(question: PlanQuestion): Omit<Request, 'priority'> {
  const { room, language, wanted, offered, items } = question;
  const lines = [
    `Room: ${escapeForRequest(roomName(room))}`,
    `Topics wanted: about ${wanted}`,
    ...(language ? [`Language: ${language}`] : []),
    '<topics>',
    ...offered.map((title) => `- ${escapeForRequest(title)}`),
    '</topics>',
    ...items.map(
      ({ name, digest }, i) =>
        `<note id="n${i + 1}" name="${escapeForRequest(name).replaceAll('"', "'")}">${escapeForRequest(digest)}</note>`,
    ),
  ];
  return {
    step: 'plan',
    system: PLAN_PROMPT,
    user: lines.join('\n'),
    schema: SCHEMA,
    expectedTokens: TOKENS_PER_ENTRY * items.length,
    notes: [...new Set(items.map((item) => item.path))],
    usable: (text) => readPlan(text, items).size > 0,
  };
}

// Models that are not held to the schema also send the bare list, or an object keyed by id.
const entries = z.union([
  z.object({ notes: z.array(z.unknown()) }).transform((reply) => reply.notes),
  z.array(z.unknown()),
  z
    .record(
      z.string(),
      z.union([z.string(), entry.pick({ topic: true }).transform((e) => e.topic)]),
    )
    .transform((reply) => Object.entries(reply).map(([id, topic]) => ({ id, topic }))),
]);

/** The topic of each item that the reply places. A bad entry costs only its own note. */
export function readPlan(text: string, items: PlanItem[]): Map<PlanItem, string> {
  const byId = new Map(items.map((item, i) => [`n${i + 1}`, item]));
  const topics = new Map<PlanItem, string>();
  for (const candidate of entries.safeParse(parseJson(text)).data ?? []) {
    const { id = '', topic = '' } = entry.safeParse(candidate).data ?? {};
    const item = byId.get(id.trim().toLowerCase());
    const title = topic.replace(/\s+/g, ' ').trim().slice(0, MAX_TITLE_LENGTH);
    if (item && title && !topics.has(item)) topics.set(item, title);
  }
  return new Map([...topics].sort(([a], [b]) => items.indexOf(a) - items.indexOf(b)));
}
