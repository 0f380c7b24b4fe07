import { findFrontMatter } from '../markdown/front-matter';
import { parseBlock } from './properties';

/** What a file's front matter says of it. */
export interface Flags {
  isPage: boolean;
  /** The `wiki` property, where it says yes or no. */
  wiki?: boolean;
  isDrawing: boolean;
}

/** The property, on its own line or between braces, with a value of one word. */
const WIKI =
  /(?:^[ \t\u00A0]*|[{,] ?)["']?wiki["']?[ \t]*[:=]{1,2}[\s"'“‘[-]*(\w+)(?=[^\w\n]*$|[ \t"']*[#,\]}])/gim;
const NESTED_KEYS = /:[ \t]*(?:\n[ \t]+\w[^:\n]*:.*){1,1000}/g;

/**
 * Reads the marks from the lines of the front matter, not from its YAML. That is fast, and holds
 * where the YAML is broken or unclosed. `text` has `\n` line ends.
 */
export function flagsOf(text: string): Flags {
  // Obsidian wants front matter on the first line, but a blank line above must not undo an opt-out.
  const { block = '', body } = findFrontMatter(text.trimStart()) ?? {};
  const closed = body !== undefined;
  const lines = closed ? block : (block.split(/^(?:```|~~~)/m, 1)[0] ?? '');
  const own = wikiIn(lines.replace(NESTED_KEYS, ''));
  // Only in valid YAML does an indent make the line part of another property.
  const indentedNo = own !== false && wikiIn(lines) === false && !(closed && parseBlock(block));
  return {
    isPage: /^["']?room-wiki-id["']?[ \t]*:/m.test(lines),
    wiki: indentedNo ? false : own,
    isDrawing: /^excalidraw-plugin[ \t]*:/m.test(lines),
  };
}

/** Any no outweighs a yes. */
function wikiIn(lines: string): boolean | undefined {
  const answers = [...lines.matchAll(WIKI)];
  const says = (pattern: RegExp) => answers.some(([, answer = '']) => pattern.test(answer));
  return says(/^(?:false|no?|off|0|never)$/i) ? false : says(/^(?:true|yes|on)$/i) || undefined;
}
