// What is stored of a page and of a section. To store another field, add it to a schema here.

import * as z from 'zod';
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
  isSubject: z.boolean().optional(),
  grouping: z.literal('subjects').optional(),
  partOf: text.optional(),
  isPeriod: z.boolean().optional(),
  isKept: z.boolean().optional(),
  replaces: texts.optional(),
  movedTo: texts.optional(),
  instruction: text.optional(),
  smallSubjects: z.record(text, texts).optional(),
  rejected: texts.optional(),
  summary: text.optional(),
  agent: text.optional(),
  stale: z.boolean().optional(),
  tags: texts.optional(),
  related: texts.optional(),
  linked: z.boolean().optional(),
  listed: z
    .array(
      z.object({
        id: text,
        room: text,
        title: text,
        isSubject: z.boolean().optional(),
        notes: text,
      }),
    )
    .optional(),
  linkTargets: text.optional(),
  settings: rememberedSchema.optional(),
});

export const sectionFields = z.object({
  heading: text.default(''),
  role: z.enum(['intro', 'user', ...DERIVED_ROLES]).optional(),
  verbatim: z.number().optional(),
  stale: z.boolean().optional(),
  isRejected: z.boolean().optional(),
  isResplit: z.boolean().optional(),
  mentions: texts.optional(),
});

export const noteFields = z.object({
  /** Unset where it is the start of the path's id. */
  key: text.optional(),
  tags: texts.optional(),
  links: z.record(text, texts).optional(),
  transcripts: z.array(z.object({ path: text, hash: text, text })).optional(),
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
export function packFields(schema: z.ZodObject, value: object, prefix = ''): string[] {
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
  schema: z.ZodType<T>,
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
