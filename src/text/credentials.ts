import { countsOf, sum } from '../util/lists';
import { applyEdits, type Edit, matchesOf } from '../util/strings';
import gitleaks from './credential-rules.json';

/** It holds no word and no fact, and breaks no link or code. */
export const MASK = '••••••••';

interface Rule {
  /** In lower case. The pattern is tried only if one of them stands by a long run. */
  keywords: string[];
  /** What its group `label` matches is no part of the credential. */
  pattern: string;
  flags: string;
  /** The fewest bits per character. A placeholder such as `ghp_xxxx…` has fewer. */
  entropy: number;
}

/** What gitleaks lacks, or finds only by a rule that would take hashes too. */
const OWN_RULES: Rule[] = [
  {
    keywords: ['sk-', 'gsk_', 'xai-'],
    pattern: String.raw`(?:sk-|gsk_|xai-)[\w-]{0,120}?(?=[a-zA-Z]{0,19}\d)[a-zA-Z\d]{20}`,
    flags: '',
    entropy: 3,
  },
  {
    keywords: ['secret'],
    pattern: String.raw`(?<label>(?:aws)?secret[_ ]?access[_ ]?key\W{1,8}?)[a-z\d+/]{40}`,
    flags: 'i',
    entropy: 4,
  },
  {
    keywords: ['bearer'],
    pattern: String.raw`(?<label>Bearer )(?=[a-zA-Z._-]{0,30}\d)[\w.~+/-]{23,}[\w=]`,
    flags: '',
    entropy: 3.5,
  },
];
const RULES: Rule[] = [...gitleaks.rules, ...OWN_RULES];

/** Every credential has such a run, and most text has none. */
const LONG_RUN = /[\w+/.~-]{20,}/g;
/** The words that may hold one. Trying `LONG_RUN` at every letter takes several times as long. */
const CANDIDATE = /(?:^|\s)(?:\S{20,}|\S*?(?:A3-|Q~)\S*)/g;
/** Most long runs are words with hyphens between them, as in a file's name. */
const NO_WORDS = /\d|[a-zA-Z][A-Z]/;
/** How far before its first long run a credential's keyword may stand. */
const KEYWORD_REACH = 200;
/** No credential starts within a word, though one may follow a `\n` in a string of code. */
const START = String.raw`(?<start>^|[^a-zA-Z\d]|\\[nrt])`;
/** Vendors lengthen their keys, and the rest must not be left standing. */
const TAIL = String.raw`(?:[\w-]*[a-zA-Z\d])?`;
/** The lines between a private key's first and last, also in a quote or a JSON string. */
const KEY_LINES = /[a-zA-Z\d+/=]{32,}(?:(?:[\s>]|\\[nr])+[a-zA-Z\d+/=]+)*/g;

/** Replaces API keys, access tokens and private keys of well-known shapes. */
export function maskCredentials(text: string): string {
  const near = matchesOf(CANDIDATE, text)
    .flatMap(({ index: start, 0: word }) =>
      matchesOf(LONG_RUN, word)
        .filter(([run]) => NO_WORDS.test(run))
        .map(({ index, 0: run }) =>
          text.slice(Math.max(0, start + index - KEYWORD_REACH), start + index + run.length),
        ),
    )
    .join(' ')
    .toLowerCase();
  if (near === '') return text;
  const edits = RULES.filter(({ keywords }) => keywords.some((keyword) => near.includes(keyword)))
    .flatMap((rule) => masksBy(rule, text))
    .sort((a, b) => a.from - b.from || b.to - a.to);
  return applyEdits(text, edits);
}

function masksBy({ pattern, flags, entropy }: Rule, text: string): Edit[] {
  const matches = matchesOf(new RegExp(`${START}(?:${pattern})${TAIL}`, `g${flags}`), text);
  return matches.flatMap(({ 0: whole, index, groups: { start = '', label = '' } = {} }) => {
    const found = whole.slice(start.length + label.length);
    if (entropyOf(found) < entropy) return [];
    const to = index + whole.length;
    const masked = found.startsWith('-----') ? found.replace(KEY_LINES, MASK) : MASK;
    return { from: to - found.length, to, text: masked };
  });
}

function entropyOf(text: string): number {
  const shares = [...countsOf(text).values()].map((count) => count / text.length);
  return sum(shares, (share) => -share * Math.log2(share));
}
