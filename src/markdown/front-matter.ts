import matter from 'gray-matter';
import { Composer, type CST, Lexer, Parser } from 'yaml';
import { withoutBom } from '../util/strings';

export type Properties = Record<string, unknown>;
type Schema = 'core' | 'failsafe';

/** What stands between two `---` lines at the top of a file. It may or may not be YAML. */
export interface FrontMatter {
  block: string;
  /** The text after the closing line. Undefined if there is none: `block` is then all the rest. */
  body?: string;
}

const MAX_DEPTH = 50;
const MAX_ALIASES = 50;
const OPENING = /^\uFEFF?---[ \t]*(?:\r\n?|\n)/;
const CLOSING = /(?:\r\n?|\n)(?:---|\.\.\.)[ \t]*(?:\r\n?|\n|$)/;

const SPLIT_ONLY = {
  // By default, any line that starts with `---` would close the block.
  delimiters: ['---', '---\n'] as [string, string],
  // gray-matter would run a block that opens with `---js`. YAML is parsed when it is needed.
  engines: { javascript: () => ({}), yaml: () => ({}) },
};

/** A file's properties and the rest. Without valid front matter, the body is the whole text. */
export function splitFrontMatter(text: string): { properties: Properties; body: string } {
  const { block = '', body } = findFrontMatter(text) ?? {};
  const properties = body === undefined ? undefined : parseProperties(block, 'core');
  return properties && body !== undefined
    ? { properties, body }
    : { properties: {}, body: withoutBom(text) };
}

/** Finds front matter without parsing it. */
export function findFrontMatter(text: string): FrontMatter | undefined {
  if (!OPENING.test(text)) return undefined;
  // gray-matter knows one spelling of each line, drops a line end after the closing one, and takes
  // quadratic time over a long run of blank lines.
  const tidy = text
    .replace(OPENING, '---\n')
    .replace(CLOSING, '\n---\n\n')
    .replace(/\n\s{1000,}\n/g, '\n\n\n');
  const { matter: block, content } = matter(tidy, SPLIT_ONLY);
  return CLOSING.test(tidy)
    ? { block: `${block}\n`.slice(1), body: content }
    : { block: block.slice(1) };
}

/**
 * Undefined unless the block is empty or a YAML mapping. The `failsafe` schema leaves every value
 * as it was typed, where `core` would make 1.1 of 1.10.
 */
export function parseProperties(block: string, schema: Schema): Properties | undefined {
  if (block.trim() === '') return {};
  // A longer rule is no YAML, though the parser might take it for a name.
  if (/^---/m.test(block)) return undefined;
  try {
    const data = parseYaml(block.replace(/\r\n?|[\u2028\u2029]/g, '\n'), schema);
    return isMapping(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined if invalid. Deep nesting would exhaust the stack, and each alias walks the whole. */
function parseYaml(source: string, schema: Schema): unknown {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let aliases = 0;
  for (const lexeme of new Lexer().lex(source)) {
    tokens.push(...parser.next(lexeme));
    if (lexeme.startsWith('*')) aliases++;
    if (parser.stack.length > MAX_DEPTH || aliases > MAX_ALIASES) return undefined;
  }
  const composer = new Composer({ schema, uniqueKeys: false, logLevel: 'error' });
  const [first, second] = composer.compose([...tokens, ...parser.end()]);
  return first?.errors.length === 0 && !second ? first.toJS() : undefined;
}

function isMapping(data: unknown): data is Properties {
  return typeof data === 'object' && data !== null && !Array.isArray(data);
}
