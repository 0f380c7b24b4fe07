import { escapeAttrValue, FilterXSS } from 'xss';
import { applyEdits } from '../util/strings';
import { mapLinks } from './links';
import { isLoneFence, tokenEdits } from './markdown';
import { findUrls, mask, maskLiterals, replaceMasked, tokensOf, ZERO_WIDTH } from './mask';
import { isLiteral } from './tokens';

/** Fences that Obsidian or a plugin runs, in place of showing them. */
const QUERY_FENCE =
  /^([^`~\n]*(?:`{3,}|~{3,}))[ \t]*(?:dataview(?:js)?|datacore\w*|tasks|query|base|js-engine\S*|meta-bind\S*|button|(?:ad|run)-\S+)(?=\s|$)/i;

/** Dataview runs code that starts with `=` or `$=`, in a span or a block. */
const INLINE_QUERY = /^(`+\s*)(?=\$?=)/;
const BLOCK_QUERY = /^((?:(?:`{3,}|~{3,})[^\n]*\n)?[\s>]*)(?=\$?=)/;

/** The three patterns above need one of these. */
const MAY_RUN = /[`\s>]\$?=|```|~~~/;

/** Templater also reads the rendered page, where escapes and references have become `<%`. */
const SPELLED_TEMPLATE = /(?:<|&lt;|&#0*60;|&#x0*3c;)(?=\\?%|&percnt;|&#0*37;|&#x0*25;)/gi;

const VOID_TAGS = new Set(['br', 'hr', 'img']);
const FORMATTING = `b i u s em strong del ins mark small sub sup kbd code pre span font p div center
  blockquote ul ol li dl dt dd table caption thead tbody tfoot tr summary figure figcaption br hr`;
/** Keeps formatting tags, with only the attributes that cannot restyle a page or load anything. */
const htmlFilter = new FilterXSS({
  whiteList: {
    ...Object.fromEntries(FORMATTING.split(/\s+/).map((name) => [name, ['align', 'title']])),
    ...Object.fromEntries(['td', 'th'].map((name) => [name, ['align', 'colspan', 'rowspan']])),
    a: ['href', 'title'],
    details: ['open'],
    img: ['src', 'alt', 'width', 'height'],
  },
  safeAttrValue: (_, name, value) => {
    const isAllowed =
      name === 'href' ? /^https?:/.test(value) : name !== 'src' || IN_VAULT.test(value);
    return isAllowed ? escapeAttrValue(value) : '';
  },
  css: false,
});
const IN_VAULT = /^[\p{L}\p{N}_%][^:\\&]*\.(?:png|jpe?g|gif|webp|avif|bmp|svg)$/iu;
const TAG_NAME = /^<(\/?)([a-z]+)(?=[\s/>])[^]*>$/;
const AUTOLINK = /^<(?:https?:\/\/|mailto:|[\w.+-]+@)[^\s<>]*>$/i;

/** What opens a line before its text: quote marks, indent and bullets. */
const OPENING = '^(?:[ \\t>]|[-*+][ \\t]|\\d{1,9}[.)][ \\t])';
const CHECKBOX = new RegExp(`(${OPENING}+)\\[(.)\\](?=\\s|$)`, 'gm');
const DEFINITION = new RegExp(`(${OPENING}*)\\[(?=[^[\\]\\n]+\\]:)`, 'gm');

/** Every rule of `escapeProse` needs one of these. */
const MAY_NEED_ESCAPES = /[#%&]|\[[^]\]|\[\^|\]:|::|\$\$|\n {0,3}(?:=|--)/;

/** No rule of `plainLine` changes such words. */
const PLAIN_LINE = /^[\w'.,›-]+(?: [\w'.,›-]+){0,50}$/;

/** One pass can change what is code, by ending an HTML block, so passes repeat until none does. */
const MOST_PASSES = 8;

/**
 * Makes Markdown safe to put on a page: it runs nothing, loads nothing but its own images, adds no
 * task, tag or field, and cannot reach into the text around it. Applying it twice changes nothing.
 */
export function sanitize(markdown: string): string {
  let text = markdown;
  for (let pass = 1; ; pass++) {
    const next = escapeProse(escapeHtml(defuseCode(closeFence(text))));
    if (next === text) return text;
    // Text that is built to keep shifting loses the characters that it does so with.
    text =
      pass === MOST_PASSES ? next.replace(/[<`~$]/g, (char) => `&#${char.charCodeAt(0)};`) : next;
  }
}

/** The only changes that are ever made to code. */
export function defuseCode(markdown: string): string {
  const edits = tokenEdits(markdown, MAY_RUN.test(markdown) ? tokensOf(markdown) : [], (token) => {
    const code = markdown.slice(token.from, token.to);
    if (token.kind === 'code-span') return code.replace(INLINE_QUERY, `$1${ZERO_WIDTH}`);
    if (token.kind !== 'code-block') return undefined;
    return code.replace(QUERY_FENCE, '$1text').replace(BLOCK_QUERY, `$1${ZERO_WIDTH}`);
  });
  // Templater finds its tags anywhere.
  return applyEdits(markdown, edits).replaceAll('<%', `<${ZERO_WIDTH}%`);
}

/** Any text as one harmless line, for a heading or a link's label. */
export function plainLine(text: string): string {
  if (PLAIN_LINE.test(text)) return text;
  return mapLinks(text, ({ label, target }) => label ?? target.slice(target.lastIndexOf('/') + 1))
    .replace(/\[\^[^[\]\s]*\]/g, '')
    .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/[`\\]|\*\*|\p{Cc}/gu, (found) => (/\s/.test(found) ? ' ' : ''))
    .replace(/<([^\s<>][^<>]*)>/g, '‹$1›')
    .replace(/<(?=\S)/g, '‹')
    .replaceAll('[', '(')
    .replaceAll(']', ')')
    .replaceAll('|', '/')
    .replace(/(^|[^\p{L}\p{N}#])#+/gu, '$1')
    .replace(/([%$])\1+/g, '$1')
    .replace(/:(?=:)/g, `:${ZERO_WIDTH}`)
    .replace(/\s+/g, ' ')
    .trim();
}

/** A fence is open if it would swallow a paragraph that followed it. */
function closeFence(text: string): string {
  if (!/```|~~~/.test(text) || isLoneFence(text)) return text;
  const last = tokensOf(`${text}\n\nx`).at(-1);
  if (last?.kind !== 'code-block' || last.to <= text.length + 2) return text;
  return `${text}\n${/`{3,}|~{3,}/.exec(text.slice(last.from))?.[0] ?? ''}`;
}

/** Only formatting stays HTML, and only if every such tag is closed. */
function escapeHtml(text: string): string {
  if (!text.includes('<')) return text;
  const masked = maskLiterals(text);
  const pattern = /<(?=[a-z/!?])(?:[^<>]*>)?/gi;
  const open = new Map<string, number>();
  for (const [tag] of masked.matchAll(pattern)) {
    const [, closing, name = ''] = TAG_NAME.exec(tag.toLowerCase()) ?? [];
    const depth = open.get(name) ?? 0;
    if (depth >= 0) open.set(name, depth + (closing ? -1 : 1));
  }
  return replaceMasked(text, masked, pattern, (tag, { index }) => {
    const name = TAG_NAME.exec(tag.toLowerCase())?.[2] ?? '';
    const end = index + tag.length;
    const mayRun = name === 'code' && /^<code[^>]*>\s*[$=&<]/i.test(text.slice(index, end + 200));
    const isClosed = VOID_TAGS.has(name) || (name !== '' && open.get(name) === 0);
    const isDestination = text.endsWith('](', index) && !/[="']/.test(tag.replace(/\?\S*/, ''));
    if (isDestination || AUTOLINK.test(tag)) return tag;
    const plain = isClosed && !mayRun ? htmlFilter.process(tag) : '';
    const isKept = plain.startsWith('<') && (name !== 'img' || plain.includes(' src="'));
    return isKept ? plain : `&lt;${tag.slice(1)}`;
  });
}

function escapeProse(markdown: string): string {
  if (!MAY_NEED_ESCAPES.test(markdown)) return markdown;
  let text = markdown;
  let masks = masksOf(text);
  const escape = (
    pattern: RegExp,
    where: keyof typeof masks,
    replace: Parameters<typeof replaceMasked>[3],
  ) => {
    const next = replaceMasked(text, masks[where], pattern, replace);
    if (next !== text) masks = masksOf(next);
    text = next;
  };
  escape(CHECKBOX, 'prose', (found, [, opening = '', status = '']) => {
    if (!/[-*+.)]/.test(opening)) return found;
    return opening + (status === ' ' ? '☐' : /x/i.test(status) ? '☑' : `\\[${status}]`);
  });
  // Footnotes and link definitions would collide with the page's own.
  escape(/\[\^/g, 'prose', () => '[\\^');
  escape(DEFINITION, 'prose', (_, [, opening = '']) => `${opening}\\[`);
  escape(
    /(^|[^\p{L}\p{N}\\&#])#(?=\d*[\p{L}_/\p{Extended_Pictographic}-])/gu,
    'words',
    (found) => `${found.slice(0, -1)}\\#`,
  );
  escape(/:(?=:)/g, 'words', () => ':\\');
  escape(SPELLED_TEMPLATE, 'prose', (found) => found + ZERO_WIDTH);
  escape(/%(?=%)/g, 'prose', () => '%\\');
  escape(/\$(?=\$)/g, 'prose', () => '$\\');
  // The page's own structure is its headings of the first two levels.
  escape(/^ {0,3}#{1,2}(?=[ \t]|$)/gm, 'prose', () => '###');
  // What is left is in math, which ignores a space.
  escape(/^(?=#{1,2}[ \t]|%%)/gm, 'text', () => ' ');
  escape(/(\S[ \t]*\n {0,3})(?=(?:=+|-{2,})[ \t]*$)/gm, 'prose', (found) => `${found}\\`);
  return text;
}

/** The text without code blocks; without any code or math; and also without links and URLs. */
function masksOf(markdown: string): Record<'text' | 'prose' | 'words', string> {
  const tokens = tokensOf(markdown);
  const prose = mask(markdown, tokens.filter(isLiteral));
  const targets = tokens.flatMap((token) => {
    if (token.kind === 'wikilink') return token;
    return token.kind === 'link' ? { from: token.label.to, to: token.to } : [];
  });
  const blocks = tokens.filter(({ kind }) => kind === 'code-block');
  const words = mask(prose, [...targets, ...findUrls(prose)]);
  return { text: mask(markdown, blocks), prose, words };
}
