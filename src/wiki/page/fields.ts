// What is stored of a page and of a section. To store another field, add it to a schema here.

import * as z from 'zod/mini';
import { LANGUAGES } from '../../messages/message';
import { rememberedSchema } from '../../settings';
import { escapeUnit, jsonWithEscapes, parseJson } from '../../util/json';
import { flatMap } from '../../util/lists';
import { PAGE_KINDS } from '../kinds';
import { DERIVED_ROLES } from './state';

const text = z.string();
const texts = z.array(text);

export const pageFields = z.object({
  kind: z.enum(PAGE_KINDS),
  room: text,
  title: text,
  assignedPath: text,
  isSubject: z.optional(z.boolean()),
  grouping: z.optional(z.literal('subjects')),
  partOf: z.optional(text),
  isPeriod: z.optional(z.boolean()),
  isKept: z.optional(z.boolean()),
  replaces: z.optional(texts),
  movedTo: z.optional(texts),
  instruction: z.optional(text),
  smallSubjects: z.optional(z.record(text, texts)),
  rejected: z.optional(texts),
  // A later release may have more languages.
  language: z.catch(z.optional(z.enum(LANGUAGES)), undefined),
  summary: z.optional(text),
  agent: z.optional(text),
  stale: z.optional(z.boolean()),
  tags: z.optional(texts),
  related: z.optional(texts),
  linked: z.optional(z.boolean()),
  listed: z.optional(
    z.array(
      z.object({
        id: text,
        room: text,
        title: text,
        isSubject: z.optional(z.boolean()),
        notes: text,
      }),
    ),
  ),
  linkTargets: z.optional(text),
  settings: z.optional(rememberedSchema),
});

export const sectionFields = z.object({
  heading: z._default(text, ''),
  role: z.optional(z.enum(['intro', 'user', ...DERIVED_ROLES])),
  verbatim: z.optional(z.number()),
  stale: z.optional(z.boolean()),
  isRejected: z.optional(z.boolean()),
  isResplit: z.optional(z.boolean()),
  mentions: z.optional(texts),
});

export const noteFields = z.object({
  /** Unset where it is the start of the path's id. */
  key: z.optional(text),
  tags: z.optional(texts),
  links: z.optional(z.record(text, texts)),
  transcripts: z.optional(z.array(z.object({ path: text, hash: text, text }))),
});

/** The stored names of the fields that nearly every page has. Any other is stored under its own. */
const SHORT_NAMES = {
  kind: 'k', room: 'r', title: 't', assignedPath: 'p', summary: 's', agent: 'a', tags: 'g',
  related: 'e', linked: 'l', count: 'c', heading: 'h', role: 'o', mentions: 'm',
}; // prettier-ignore
const SHORT = new Map(Object.entries(SHORT_NAMES));
const LONG = new Map([...SHORT].map(([name, short]) => [short, name]));

/** JSON's own signs, and the signs that stand for them. */
const [JSON_SIGNS, SAFE_SIGNS] = ['"[] \\', '!()+='];
const OTHER_SIGNS = /[^a-zA-Z\d"[\]{} \\,:./-]/g;
/** These would begin `...`, `--`, `::` or `://`, so only the first sign of each stays. */
const SIGN_RUNS = /[./:]{2,}|-{2,}/g;

/**
 * JSON as one word in which no formatter, linter or Obsidian finds anything to change or to index.
 * It has no `;` and no `%`.
 */
function packValue(value: unknown): string {
  const swap = (sign: string) => SAFE_SIGNS.charAt(JSON_SIGNS.indexOf(sign));
  return jsonWithEscapes(value, OTHER_SIGNS)
    .replace(SIGN_RUNS, (run) => run.charAt(0) + run.slice(1).replace(/./g, escapeUnit))
    .replace(/["[\] \\]/g, swap);
}

function unpackValue(word: string): unknown {
  return parseJson(word.replace(/[!()+=]/g, (sign) => JSON_SIGNS.charAt(SAFE_SIGNS.indexOf(sign))));
}

/** The schema's fields of `value`, in the schema's order: a text as `name:text`, else `name/JSON`. */
export function packFields(schema: z.ZodMiniObject, value: object, prefix = ''): string[] {
  return flatMap(Object.keys(schema.shape), (name) => {
    const own = (value as Record<string, unknown>)[name];
    if (own === undefined) return [];
    const packed =
      typeof own === 'string' ? `:${packValue(own).slice(1, -1)}` : `/${packValue(own)}`;
    return prefix + (SHORT.get(name) ?? name) + packed;
  });
}

/** Undefined unless the fields with this prefix fit the schema. */
export function unpackFields<T>(
  schema: z.ZodMiniType<T>,
  fields: string[],
  prefix = '',
): T | undefined {
  const entries = flatMap(fields, (field): [string, unknown][] => {
    const [, own, name = '', sign, packed = ''] = /^(\d*)([a-z]\w*)([:/])(.*)$/i.exec(field) ?? [];
    if (own !== prefix) return [];
    return [[LONG.get(name) ?? name, unpackValue(sign === ':' ? `!${packed}!` : packed)]];
  });
  return schema.safeParse(Object.fromEntries(entries)).data;
}
