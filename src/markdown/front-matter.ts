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
const CLOSING = /^(?:---|\.\.\.)[ \t]*(?:\r\n?|\n|$)/m;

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
  const opening = OPENING.exec(text);
  if (!opening) return undefined;
  const rest = text.slice(opening[0].length);
  const closing = CLOSING.exec(rest);
  if (!closing) return { block: rest };
  const body = rest.slice(closing.index + closing[0].length);
  return { block: rest.slice(0, closing.index), body };
}

/**
 * Undefined unless the block is empty or a YAML mapping. The `failsafe` schema leaves every value
 * as it was typed, where `core` would make 1.1 of 1.10.
 */
export function parseProperties(block: string, schema: Schema): Properties | undefined {
  if (block.trim() === '') return {};
  let data: unknown;
  const yaml = (source: string) => {
    data = parseYaml(source, schema);
    return {};
  };
  // gray-matter takes quadratic time over long runs of blank lines.
  const source = block
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(/\s{200,}/g, (run) => run.slice(Math.max(0, run.lastIndexOf('\n'))));
  try {
    // gray-matter runs a block that opens with `---js`. It only ever sees our own opening line.
    const { content } = matter(`---\n${source}\n---`, { engines: { yaml } });
    return content === '' && isMapping(data) ? data : undefined;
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
