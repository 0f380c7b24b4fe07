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
const BETWEEN_SENTENCES = new RegExp(
  `[${FULL_STOPS}${OTHER_STOPS}]["”’)*_]{0,3}\\s+(?!\\p{Ll})|[${WIDE_STOPS}]|\\n\\s*\\n`,
  'u',
);
const ENDS = new RegExp(POSSIBLE_END, 'g');
const ABBREVIATION =
  /(?:^|[\s(.])(?:\p{L}|\d{1,2}|vs|cf|approx|ca|dr|mr|mrs|ms|prof|st|no|nr|fig|bzw|jan|feb|mar|apr|aug|sept?|oct|nov|dec)\.$/iu;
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

/** A text's sentences without their stops. It may also cut at an abbreviation. */
export function splitSentences(text: string): string[] {
  return text.split(BETWEEN_SENTENCES);
}

/** The sentences of a line, with their stops. */
export function sentencesOf(line: string): string[] {
  const sentences: string[] = [];
  let from = 0;
  for (const { 0: stop, index } of line.matchAll(ENDS)) {
    const end = index + stop.length;
    if (!endsSentence(line, from, end)) continue;
    sentences.push(line.slice(from, end).trim());
    from = end;
  }
  return [...sentences, line.slice(from).trim()].filter(Boolean);
}
