// The form in which pieces are compared. It leaves out all that a formatter, a linter or a rename
// in Obsidian may change. Pages record its hashes, so a change here is a change of format.

import { hash } from '../../util/hash';
import { memoized } from '../../util/once';
import { PIECE_HASH_LENGTH } from './state';

/** References to footnotes. The label is the first group. */
export const MARKS = /\[\^([^[\]\s]+)\]/g;
/** The source of a pattern for marks that stand together. */
export const MARK_RUN = `(?:${MARKS.source})+`;

const LINKS = /!?\[\[[^[\]]*\]\]|!?\[[^[\]]*\]\((?!\s*[a-z]+:)[^()]*\)/;
const MARKS_AND_LINKS = new RegExp(`${MARKS.source}|${LINKS.source}`, 'gi');
const FENCED = /^(?:`{3,}(?=[^`\n]*\n)|~{3,})([^\n]*)\n([^]*\n)?([ \t>]*)[`~]{3,}$/;
/** The languages in which Prettier rewrites code, and where layout means nothing. */
const REFORMATTED =
  /^(?:[mc]?[jt]sx?|javascript|typescript|json[c5]?|s?css|less|html|vue|g(?:raph)?ql|ya?ml|md|markdown|mdx|hbs|handlebars)\b/i;

/** A page is cut into pieces when it is composed and again when it is linked, and most stay the same. */
export const hashPiece = memoized({ count: 8000, length: 2000 }, (text) => {
  const [, info, code = '', margin = ''] = FENCED.exec(text) ?? [];
  const form = info === undefined ? proseForm(text) : codeForm(info.trim(), code, margin);
  return hash(form, PIECE_HASH_LENGTH);
});

function proseForm(text: string): string {
  let form = text.replace(MARKS_AND_LINKS, (_, label?: string) => (label ? '' : '[[]]'));
  if (/[^ -~]/.test(form)) {
    form = form
      .replace(/— \[\[\]\]$/, '')
      .replace(/\n[ \t>]*/g, '')
      .normalize('NFKC')
      .replace(/[‘’‚“”„«»]/g, '')
      .replace(/[–—]/g, '-');
  }
  if (form.startsWith('#')) form = form.replace(/^#+/, '#').toLowerCase();
  // Padding and outer pipes in a table, brackets around an address, and a closing stop.
  return form
    .replace(/[\s*_\\"']+/g, '')
    .replace(/<(https?:[^<>]{1,500})>/g, '$1')
    .replace(/^\||-(?=-)|[-.:|。]+$/g, '');
}

/** `margin` is what stands before the closing fence. */
function codeForm(info: string, code: string, margin: string): string {
  const depth = margin.split('>').length - 1;
  const unquoted = depth > 0 ? code.replace(new RegExp(`^(?:[ \\t]*>){${depth}}`, 'gm'), '') : code;
  const lines = unquoted.split('\n');
  const bare = lines.map((line) => line.trim());
  if (REFORMATTED.test(info)) {
    const tokens = bare.join(' ').replace(/\d*\.\d+/g, (number) => String(Number(number)));
    return (info + tokens).replace(/[\s"'`;,(){}\\/*_|-]+/g, '').toLowerCase();
  }
  // The list or quote around it may be indented anew, so only the direction of each step counts.
  const indents = lines.flatMap((line, i) => (bare[i] ? line.search(/\S/) : []));
  const steps = indents.map((indent, i) => Math.sign(indent - (indents[i - 1] ?? indent)));
  return [info, steps.join(), ...bare.filter(Boolean)].join('\n');
}
