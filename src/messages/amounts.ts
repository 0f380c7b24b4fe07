// Amounts and lists in English.

const plurals = new Intl.PluralRules('en-US');

export function formatNumber(value: number): string {
  return Math.round(value).toLocaleString('en-US');
}

/** A number with its noun: "1 page", "1,200 pages". */
export function plural(value: number, noun: string): string {
  return `${formatNumber(value)} ${plurals.select(value) === 'one' ? noun : `${noun}s`}`;
}

/** The first few names, and how many more there are. */
export function shortList(names: string[], most = 5): string {
  const rest = names.length > most ? ` and ${names.length - most} more` : '';
  return names.slice(0, most).join(', ') + rest;
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.01 ? '< $0.01' : `$${amount.toFixed(2)}`;
}

/** An amount as people type it: `0.5`, `0,50` or `$0.50`. NaN for anything else. */
export function parseDollars(typed: string): number {
  return Number(typed.replace('$', '').replace(',', '.').trim() || NaN);
}
