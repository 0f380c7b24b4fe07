// Usage: node scripts/credential-rules.mjs FOLDER VERSION
// Writes src/text/credential-rules.json from a checkout of gitleaks.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';

const [folder, version] = process.argv.slice(2);
const read = (path) => readFileSync(join(folder, path), 'utf8');

/** These take any value after a name such as `token =`, and so would mask hashes and ids. */
const ASSIGNMENT = '(?:=|>|:{1,3}=';
/** These match hashes, ids or public keys, or are slow in an engine that backtracks. */
const LEFT_OUT = /^(clickhouse|curl|flutterwave-public|jwt-base64|sidekiq|sourcegraph|twilio)/;

/** These keywords are in nearly every text, and would have their rules run on it. */
const RARER = { ey: ['.ey'], 's.': [] };

/** From Go's syntax to ours. What may stand around a key in code is dropped, as notes are prose. */
const EDITS = [
  [/\(\?i\)/g, ''],
  [/\(\?-?i:/g, '(?:'],
  ['[[:alnum:]]', '[A-Za-z0-9]'],
  [/^\\b|^\(\?:\^\|\[[^\]]*\]\)/, ''],
  [/\(\?:(?:\$\|)?\[[^\]]*\](?:\|\\\\\[nr\])?(?:\|\$|\|\\[zb])*\)$/, ''],
  [/\\b$/, '(?![A-Za-z0-9])'],
  // An old kind of Vault token looks like a method call.
  ['|s\\.(?:[a-z0-9]{24})', ''],
];

const rules = parse(read('config/gitleaks.toml'))
  .rules.filter(({ id, regex, path }) => !path && !regex.includes(ASSIGNMENT) && !LEFT_OUT.test(id))
  .map(({ regex, keywords, entropy = 0 }) => ({
    keywords: keywords.flatMap((keyword) => RARER[keyword] ?? keyword.toLowerCase()),
    pattern: EDITS.reduce((pattern, [from, to]) => pattern.replace(from, to), regex),
    flags: /\(\?i[:)]/.test(regex) ? 'i' : '',
    entropy,
  }));
for (const { pattern, flags } of rules) new RegExp(pattern, flags);

const about = JSON.stringify({ source: `gitleaks ${version}`, licence: read('LICENSE') });
const lines = rules.map((rule) => JSON.stringify(rule)).join(',\n');
const target = join(import.meta.dirname, '../src/text/credential-rules.json');
writeFileSync(target, `{"about":${about},\n"rules":[\n${lines}\n]}\n`);
