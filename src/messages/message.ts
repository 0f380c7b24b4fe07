// A message is a code with parameters. Each language has a text for the code, in which
//   {name}                is the parameter: a text, a number, another message, or a list of them
//   {name:one|other}      is the form that fits the number, with `#` for the number in groups

import { memoized } from '../util/once';
import { catalogs } from './catalogs';
import type { English } from './en';

export type Language = keyof typeof catalogs;
export type MessageCode = keyof English;

export const LANGUAGES = Object.keys(catalogs) as Language[];

/** Something to tell the user, not yet in any language. */
export interface Message {
  /** @internal Or the library's types would publish every English text. */
  readonly code: MessageCode;
  readonly params: object;
}

export type Wordable = string | number | Message | readonly Wordable[];

type NamesIn<Text> = Text extends `${string}{${infer Placeholder}}${infer Rest}`
  ? (Placeholder extends `${infer Name}:${string}` ? Name : Placeholder) | NamesIn<Rest>
  : never;

/** The parameters that a code's English text asks for. */
type Params<C extends MessageCode> = [NamesIn<English[C]>] extends [never]
  ? []
  : [Record<NamesIn<English[C]>, Wordable>];

/** The codes that take no parameters. */
export type PlainCode = { [C in MessageCode]: Params<C> extends [] ? C : never }[MessageCode];

/** A result in which every message has become its sentence. */
export type InWords<T> = T extends Message
  ? string
  : T extends object
    ? { [K in keyof T]: K extends symbol ? T[K] : InWords<T[K]> }
    : T;

const PLACEHOLDER = /\{(\w+)(?::([^{}]*))?\}/g;

let currentLanguage: Language = 'en';

/**
 * Sets the language in which the user is told things, from a tag such as `de` or `zh-TW`. It holds
 * for the whole program, as a locale does. Pages have languages of their own.
 */
export function setUserLanguage(tag: string): void {
  currentLanguage = LANGUAGES.find((language) => language === tag.split('-')[0]) ?? 'en';
}

export function userLanguage(): Language {
  return currentLanguage;
}

export function message<C extends MessageCode>(code: C, ...[params]: Params<C>): Message {
  return { code, params: params ?? {} };
}

/** A message in the user's language. */
export function say<C extends MessageCode>(code: C, ...params: Params<C>): string {
  return sayIn(currentLanguage, code, ...params);
}

/** A message in the given language. None means English, as in a page's state. */
export function sayIn<C extends MessageCode>(
  language: Language | undefined,
  code: C,
  ...params: Params<C>
): string {
  return textOf(message(code, ...params), language ?? 'en');
}

/** A message in every language, for finding it on a page. */
export function inAllLanguages<C extends MessageCode>(code: C, ...params: Params<C>): string[] {
  return LANGUAGES.map((language) => sayIn(language, code, ...params));
}

/** The same, as the source of a regular expression. */
export function patternOf(...codes: PlainCode[]): string {
  const texts = codes.flatMap((code) => inAllLanguages(code));
  return `(?:${texts.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})`;
}

/** Words a message, or all the messages within plain data. */
export function inWords<T>(value: T, language?: Language): InWords<T>;
export function inWords(value: unknown, language = currentLanguage): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const worded = (it: unknown) => inWords(it, language);
  if (Array.isArray(value)) return value.map(worded);
  if (isMessage(value)) return textOf(value, language);
  const fields = Object.entries(value).map(([key, it]) => [key, worded(it)] as const);
  return { ...value, ...Object.fromEntries(fields) };
}

export function isMessageCode(code: string): code is MessageCode {
  return Object.hasOwn(catalogs.en, code);
}

export function isMessage(value: unknown): value is Message {
  const { code, params } = Object(value) as Partial<Message>;
  return typeof code === 'string' && isMessageCode(code) && typeof params === 'object';
}

function textOf(value: Wordable, language: Language): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return plainNumber(value, language);
  if (!('code' in value))
    return value.map((item) => textOf(item, language)).join(sayIn(language, 'list-comma'));

  const own: Partial<Record<MessageCode, string>> = catalogs[language];
  const text = own[value.code] ?? catalogs.en[value.code];
  return text.replace(PLACEHOLDER, (_, name: string, forms?: string) => {
    const param = (value.params as Record<string, Wordable>)[name] ?? '';
    return forms ? formFor(Number(param), forms.split('|'), language) : textOf(param, language);
  });
}

function formFor(count: number, [one = '', other = one]: string[], language: Language): string {
  const form = pluralsOf(language).select(count) === 'one' ? one : other;
  return form.replace(
    '#',
    isCount(count, 1000) ? `${count}` : formatsOf(language).grouped.format(count),
  );
}

function plainNumber(value: number, language: Language): string {
  return isCount(value, 1e15) ? `${value}` : formatsOf(language).plain.format(value);
}

/** Bare digits are the same in all our languages, and the first format loads 5 MB of tables. */
function isCount(value: number, limit: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < limit;
}

/** Making them takes far longer than using them. */
const PER_LANGUAGE = { count: LANGUAGES.length, length: Infinity };
const pluralsOf = memoized(PER_LANGUAGE, (language) => new Intl.PluralRules(language));
const formatsOf = memoized(PER_LANGUAGE, (language) => ({
  plain: new Intl.NumberFormat(language, { useGrouping: false, maximumFractionDigits: 2 }),
  grouped: new Intl.NumberFormat(language, { maximumFractionDigits: 0 }),
}));
