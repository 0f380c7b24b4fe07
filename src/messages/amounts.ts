// Amounts in the user's language, and the parts of messages.

import { type Message, message, say, userLanguage, type Wordable } from './message';

export function formatNumber(value: number): string {
  return Math.round(value).toLocaleString(userLanguage());
}

/** A number with its noun, for the CLI, which is English: "1 page", "1,200 pages". */
export function plural(value: number, noun: string): string {
  return `${formatNumber(value)} ${value === 1 ? noun : `${noun}s`}`;
}

/** Rounded down, so that only the whole is 100%. */
export function percent(share: number): string {
  // In binary, 0.29 times 100 is just under 29.
  return (Math.floor(share * 100 + 1e-9) / 100).toLocaleString(userLanguage(), {
    style: 'percent',
  });
}

export function duration(seconds: number): string {
  if (seconds < 90) return say('seconds', { count: Math.ceil(seconds) });
  if (seconds < 5400) return say('minutes', { count: Math.round(seconds / 60) });
  const tenths = { minimumFractionDigits: 1, maximumFractionDigits: 1, useGrouping: false };
  return say('hours', { count: (seconds / 3600).toLocaleString(userLanguage(), tenths) });
}

/** In cents, unless more `decimals` are allowed. */
export function dollars(amount: number, decimals = 2): string {
  const least = 10 ** -decimals;
  if (amount > 0 && amount < least) return `< ${dollars(least, decimals)}`;
  return amount.toLocaleString(userLanguage(), {
    style: 'currency',
    currency: 'USD',
    currencyDisplay: 'narrowSymbol',
    maximumFractionDigits: decimals,
    useGrouping: false,
  });
}

/** An amount as people type it: `0.5`, `0,50` or `$0.50`. NaN for anything else. */
export function parseDollars(typed: string): number {
  return Number(typed.replace('$', '').replace(',', '.').trim() || NaN);
}

/** The first few items, and how many more there are. */
export function shortList(items: Wordable[], most = 5): Wordable {
  const [shown, count] = [items.slice(0, most), items.length - most];
  return count > 0 ? message('list-and-more', { shown, count }) : shown;
}

export function quoted(texts: string[]): Message[] {
  return texts.map((text) => message('quoted', { text }));
}

/** Those that are given, one after the other. */
export function sentences(...all: (Message | string | false | undefined)[]): Message | string {
  const [opening = '', ...rest] = all.filter((each): each is Message | string => Boolean(each));
  return rest.reduce((first, second) => message('two-sentences', { first, second }), opening);
}
