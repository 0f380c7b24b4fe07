import { english } from './en';

type Catalog = typeof english;

export type MessageCode = keyof Catalog;

/** Something to tell the user, not yet in any language. */
export interface Message {
  readonly code: MessageCode;
  readonly params: object;
}

/** A parameter that is text may itself be a message. */
type Params<C extends MessageCode> =
  Parameters<Catalog[C]> extends [infer P]
    ? [{ [K in keyof P]: string extends P[K] ? P[K] | Message : P[K] }]
    : [];

/** A result in which every message has become its sentence. */
export type InWords<T> = T extends Message
  ? string
  : T extends object
    ? { [K in keyof T]: K extends symbol ? T[K] : InWords<T[K]> }
    : T;

export function message<C extends MessageCode>(code: C, ...[params]: Params<C>): Message {
  return { code, params: params ?? {} };
}

/** Words a message, or all the messages within plain data. */
export function inWords<T>(value: T): InWords<T>;
export function inWords(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return (value as unknown[]).map(inWords);
  if (isMessage(value)) {
    const word = english[value.code] as (params: object) => string;
    return word(inWords(value.params));
  }
  const fields = Object.entries(value).map(([key, it]) => [key, inWords<unknown>(it)] as const);
  return { ...value, ...Object.fromEntries(fields) };
}

function isMessage(value: object): value is Message {
  return 'code' in value && 'params' in value && Object.hasOwn(english, String(value.code));
}
