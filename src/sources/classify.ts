import { findFrontMatter } from '../markdown/front-matter';
import { maskLiterals } from '../markdown/mask';
import { message } from '../messages/message';
import { folderOf, isBinary, noteName } from '../util/strings';
import type { Flags } from './flags';
import type { Skipped } from './vault';

const TEMPLATE_FOLDER =
  /(?:^|\/)(?:[^\p{L}/]*|[xz]+[ _.-]*)(?:(?:my|note|obsidian)[ _-])?(?:templates?|templater|vorlagen|plantillas|模板|шаблоны|テンプレート)[^\p{L}/]*(?:\/|$)/iu;
const PLACEHOLDER =
  /<%(?:[^%<]|%(?!>)|<(?!%)){0,5000}%>|\{\{(?:title|date|time|value)\b[^{}\n]*\}\}/gi;
const IN_CODE = /^(?: {4}|\t).*(?:<%|\{\{)|^~~~/m;
/** A heading, or a label or prompt that awaits its answer. */
const FORM_LINE = /^#+ |[:?][*_]{0,3}$/;

/** Why a Markdown file is no note, if it is none. */
export function whySkipped(
  path: string,
  text: string,
  flags: Flags,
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
