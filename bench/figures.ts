export interface Target {
  text: string;
  isMet(value: number): boolean;
}

export const atMost = (limit: number): Target => ({
  text: `at most ${limit.toLocaleString('en-US')}`,
  isMet: (value) => value <= limit,
});

export const under = (limit: number): Target => ({
  text: `under ${limit}`,
  isMet: (value) => value < limit,
});

export const between = (low: number, high: number): Target => ({
  text: `${low} to ${high}`,
  isMet: (value) => value >= low && value <= high,
});

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** Prints figures as they come, and counts the targets. */
export class Figures {
  private readonly verdicts = { met: 0, missed: 0 };

  heading(text: string): void {
    console.log(`\n${text}`);
  }

  add(name: string, value: number, target?: Target): void {
    const shown = value.toLocaleString('en-US', { maximumFractionDigits: value < 100 ? 2 : 0 });
    const line = `  ${name.padEnd(52)}${shown.padStart(10)}`;
    if (!target) return console.log(line);
    const verdict = target.isMet(value) ? 'met' : 'missed';
    this.verdicts[verdict]++;
    console.log(`${line}  ${verdict.padEnd(6)}  (${target.text})`);
  }

  close(): void {
    console.log(`\nTargets: ${this.verdicts.met} met, ${this.verdicts.missed} missed.`);
  }
}
