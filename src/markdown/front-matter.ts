import matter from 'gray-matter';
import { parse } from 'yaml';
import { withoutBom } from '../util/strings';

export type Properties = Record<string, unknown>;
type Schema = 'core' | 'failsafe';

/** What stands between two `---` lines at the top of a file. It may or may not be YAML. */
export interface FrontMatter {
  block: string;
  /** The text after the closing line. Undefined if there is none: `block` is then all the rest. */
  body?: string;
}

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
  // gray-matter knows one spelling of each line.
  const tidy = respell(respell(text, OPENING, '---\n'), CLOSING, '\n---\n');
  // It takes quadratic time over many blank lines, so it finds the end in a copy that lacks them.
  const copy = tidy.replace(/\n\s{1000,}\n/g, (run) => `\n${' '.repeat(run.length - 2)}\n`);
  const end = '---'.length + matter(copy, SPLIT_ONLY).matter.length;
  return end < tidy.length
    ? { block: tidy.slice('---\n'.length, end + 1), body: tidy.slice(end + '\n---\n'.length) }
    : { block: tidy.slice('---\n'.length) };
}

/** Replacing a line by itself would make a second copy of every note, and passages would keep it. */
function respell(text: string, line: RegExp, spelling: string): string {
  return line.exec(text)?.[0] === spelling ? text : text.replace(line, spelling);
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
    const yaml = block.replace(/\r\n?|[\u2028\u2029]/g, '\n');
    const data: unknown = parse(yaml, { schema, uniqueKeys: false, logLevel: 'error' });
    return isMapping(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

function isMapping(data: unknown): data is Properties {
  return typeof data === 'object' && data !== null && !Array.isArray(data);
}
