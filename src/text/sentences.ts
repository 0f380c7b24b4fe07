import { matchesOf, type Range } from '../util/strings';

/** Where sentences end. The rules differ by what a wrong cut would cost, but share these signs. */
const FULL_STOPS = '.!?';
/** The Arabic question mark and the Devanagari full stop. */
const OTHER_STOPS = '؟।';
/** Chinese and Japanese put no space after these. */
const WIDE_STOPS = '。！？';

/** The stops of most languages, as the inside of a character class. */
export const COMMON_STOPS = FULL_STOPS + WIDE_STOPS;

/** The stops, and what ends a clause, as the inside of a character class. */
export const PUNCTUATION = `${COMMON_STOPS}${OTHER_STOPS}…,;:、，；：،؛`;

/** A closing quote, bracket or emphasis mark, which may follow a stop. */
export const CLOSER = '["”’»)）」』*_]';
const CLOSERS = `${CLOSER}{0,4}`;

/** The source of a pattern for a stop that ends its sentence if `endsSentence` agrees. */
export const POSSIBLE_END = `(?:[${FULL_STOPS}${OTHER_STOPS}]${CLOSERS}(?= )|[${WIDE_STOPS}]${CLOSERS})(?!${CLOSER})`;

/** The source of a pattern for the ends of a page's pieces. Stored hashes depend on it. */
export const FORMAT_1_END = `[${FULL_STOPS}](?=\\s)|[${WIDE_STOPS}](?!\\[\\^)`;

const PIECE_END = new RegExp(FORMAT_1_END);
const FINAL_STOP = new RegExp(`[${COMMON_STOPS}${OTHER_STOPS}…]${CLOSERS}$`);
const STOP_NEAR_END = new RegExp(`[${COMMON_STOPS}؟]\\W{0,3}$`);
const WIDE_FINAL_STOP = new RegExp(`[${WIDE_STOPS}]$`);
const WIDE_FINAL_PUNCTUATION = new RegExp(`[${WIDE_STOPS}、，；：]$`);
const ABBREVIATION =
  /(?:^|[\s(.])(?:\p{L}|\d{1,2}|vs|cf|approx|ca|dr|mr|mrs|ms|prof|st|no|nr|fig|bzw|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.$/iu;
/** A bracket or quote that stays open for longer is taken never to close. */
const LONGEST_ASIDE = 400;

/** Whether the sentence that starts at `from` ends with the stop before `end`. */
export function endsSentence(text: string, from: number, end: number): boolean {
  if (/^ +\p{Ll}/u.test(text.slice(end, end + 4))) return false;
  // The year of a date such as 2025. 4. 25.
  if (/\d\. \d\d?\./.test(text.slice(end - 2, end + 4))) return false;
  if (ABBREVIATION.test(text.slice(Math.max(from, end - 9), end))) return false;
  if (end - from > LONGEST_ASIDE) return true;
  const count = (pattern: RegExp) => text.slice(from, end).match(pattern)?.length ?? 0;
  return count(/[(“「]/g) <= count(/[)”」]/g) && count(/\*\*/g) % 2 === 0 && count(/"/g) % 2 === 0;
}

/** Whether a page would cut this text into pieces, or end one with it. */
export function hasSentenceEnd(text: string): boolean {
  return PIECE_END.test(`${text} `);
}

export function endsWithStop(text: string): boolean {
  return FINAL_STOP.test(text.slice(-6));
}

/** Whether a paragraph may be cut after this text. */
export function canBreakAfter(text: string): boolean {
  return STOP_NEAR_END.test(text.slice(-4));
}

/** What stands between a clause and the next. */
export function gapAfter(clause: string): string {
  return WIDE_FINAL_PUNCTUATION.test(clause) ? '' : ' ';
}

export function joinSentences(first: string, second: string): string {
  return first + (WIDE_FINAL_STOP.test(first) ? '' : ' ') + second;
}

/** The sentences of a line, with their stops. */
export function sentencesOf(line: string): string[] {
  return sentenceRanges(line).map(({ from, to }) => line.slice(from, to).trim());
}

const SENTENCE_OR_ENTRY = new RegExp(
  `${POSSIBLE_END.replace('(?= )', '(?=\\s)')}|\\n(?=[ \\t>]*(?:\\n|[-*+] |\\d+[.)] ))`,
  'g',
);

/** The sentences and list entries of a text whose code and links are masked. They leave no gaps. */
export function sentenceRanges(masked: string): Range[] {
  const ranges: Range[] = [];
  let from = 0;
  for (const { 0: found, index } of matchesOf(SENTENCE_OR_ENTRY, masked)) {
    const to = index + found.length;
    if (!/[^\s>]/.test(masked.slice(from, to))) continue;
    if (found !== '\n' && !endsSentence(masked, from, to)) continue;
    ranges.push({ from, to });
    from = to;
  }
  return masked.slice(from).trim() ? [...ranges, { from, to: masked.length }] : ranges;
}
