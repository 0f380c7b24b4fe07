import { findFrontMatter } from '../markdown/front-matter';
import { maskLiterals } from '../markdown/mask';
import { message } from '../messages/message';
import { folderOf, isBinary, noteName } from '../util/strings';
import { parseBlock } from './properties';
import type { Skipped } from './vault';

/** What a file's front matter says of it. */
export interface FrontMatterFlags {
  isPage: boolean;
  /** The `wiki` property, where it says yes or no. */
  wiki?: boolean;
  isDrawing: boolean;
}

/** The property, on its own line or between braces, with a value of one word. */
const WIKI =
  /(?:^[ \t\u00A0]*|[{,] ?)["']?wiki["']?[ \t]*[:=]{1,2}[\s"'“‘[-]*(\w+)(?=[^\w\n]*$|[ \t"']*[#,\]}])/gim;
const NESTED_KEYS = /:[ \t]*(?:\n[ \t]+\w[^:\n]*:.*){1,1000}/g;

const TEMPLATE_FOLDER =
  /(?:^|\/)(?:[^\p{L}/]*|[xz]+[ _.-]*)(?:(?:my|note|obsidian)[ _-])?(?:templates?|templater|vorlagen|plantillas|模板|шаблоны|テンプレート)[^\p{L}/]*(?:\/|$)/iu;
const PLACEHOLDER =
  /<%(?:[^%<]|%(?!>)|<(?!%)){0,5000}%>|\{\{(?:title|date|time|value)\b[^{}\n]*\}\}/gi;
const IN_CODE = /^(?: {4}|\t).*(?:<%|\{\{)|^~~~/m;
/** A heading, or a label or prompt that awaits its answer. */
const FORM_LINE = /^#+ |[:?][*_]{0,3}$/;

/**
 * Reads the flags from the lines of the front matter, not from its YAML. That is fast, and holds
 * where the YAML is broken or unclosed. `text` has `\n` line ends.
 */
export function flagsOf(text: string): FrontMatterFlags {
  // Obsidian wants front matter on the first line, but a blank line above must not undo an opt-out.
  const { block = '', body } = findFrontMatter(text.trimStart()) ?? {};
  const closed = body !== undefined;
  const lines = closed ? block : (block.split(/^(?:```|~~~)/m, 1)[0] ?? '');
  const own = wikiIn(lines.replace(NESTED_KEYS, ''));
  // Only in valid YAML does an indent make the line part of another property.
  const indentedNo = own !== false && wikiIn(lines) === false && !(closed && parseBlock(block));
  return {
    isPage: namesPage(lines, text, closed),
    wiki: indentedNo ? false : own,
    isDrawing: /^excalidraw-plugin[ \t]*:/m.test(lines),
  };
}

/** Text below a rule may quote the id. A page has it before any empty line, in YAML, or beside its state. */
function namesPage(lines: string, text: string, closed: boolean): boolean {
  const at = lines.search(/^["']?room-wiki-id["']?[ \t]*:/m);
  const above = lines.slice(0, at);
  if (at < 0 || /^(?:```|~~~)/m.test(above)) return false;
  return (
    !/^[ \t]*\n/m.test(above) ||
    /^%%\s?(?:room-wiki\s|wiki:)/m.test(text) ||
    (closed && parseBlock(lines) !== undefined)
  );
}

/** Any no outweighs a yes. */
function wikiIn(lines: string): boolean | undefined {
  const values = [...lines.matchAll(WIKI)];
  const says = (pattern: RegExp) => values.some(([, value = '']) => pattern.test(value));
  return says(/^(?:false|no?|off|0|never)$/i) ? false : says(/^(?:true|yes|on)$/i) || undefined;
}

/** Why a Markdown file is skipped. Undefined for a note. */
export function whySkipped(
  path: string,
  text: string,
  flags: FrontMatterFlags,
): Omit<Skipped, 'path'> | undefined {
  if (flags.isDrawing || /\.excalidraw\.md$/i.test(path)) {
    return { reason: 'drawing', detail: message('skipped-drawing') };
  }
  if (isBinary(text)) return { reason: 'binary', detail: message('skipped-binary') };
  if (!flags.wiki && isFiledAsTemplate(path, text)) {
    return { reason: 'template', detail: message('skipped-template-folder') };
  }
  if (!flags.wiki && isTemplate(path, text)) {
    return { reason: 'template', detail: message('skipped-placeholders') };
  }
  return text.trim() === '' ? { reason: 'empty', detail: message('skipped-blank') } : undefined;
}

/** Further down, as in `cpp/templates`, the folder may name a subject, so the text must agree. */
function isFiledAsTemplate(path: string, text: string): boolean {
  const folder = folderOf(path);
  if (!TEMPLATE_FOLDER.test(folder)) return false;
  if (TEMPLATE_FOLDER.test(folder.split('/', 1).join())) return true;
  return isBlankForm(text) || maskLiterals(text).search(PLACEHOLDER) >= 0;
}

/** A form with placeholders and nothing filled in, or one that is named as a template. */
function isTemplate(path: string, text: string): boolean {
  if (!text.includes('<%') && !text.includes('{{')) return false;
  const form = text.replace(PLACEHOLDER, '');
  if (form === text || form.includes('`') || IN_CODE.test(text)) return false;
  return /(?:^|[ _-])template$/i.test(noteName(path)) || isBlankForm(form);
}

function isBlankForm(form: string): boolean {
  return (findFrontMatter(form)?.body ?? form)
    .split('\n')
    .every((line) => !/[\p{L}\p{N}]{2}/u.test(line) || FORM_LINE.test(line.trim()));
}
