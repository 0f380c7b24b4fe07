// What other tools put in a note's body that is not its content.
import { wikilink } from '../markdown/links';
import { maskLiterals, replaceMasked } from '../markdown/mask';
import { noteName } from '../util/strings';

const UUID = '[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}';
const BLOCK_ID = new RegExp(`^[ \\t-]*id:: (${UUID})`, 'gm');
const BLOCK_REFERENCE = new RegExp(`(?:\\{\\{embed )?\\(\\((${UUID})\\)\\)(?:\\}\\})?`, 'g');
const LOGSEQ_KEYS =
  'collapsed|heading|background-color|ls-type|(?:card|hl|query)-[\\w-]+|logseq\\.[\\w.-]+';
const LOGSEQ_LINE = new RegExp(
  `^[ \\t]*(?:id:: ${UUID}|(?:${LOGSEQ_KEYS}):: .*|:LOGBOOK:(?:\\n[ \\t]*(?:CLOCK:|\\* State ).*){0,5000}\\n[ \\t]*:END:)[ \\t]*(?:\\n|$)`,
  'gm',
);

const MDX_STATEMENT =
  /^(?:import (?:.*(?:\n.+){0,50}?\bfrom )?["'].*["'];?|export (?:const|let|default|function|\{).*(?:\n.+){0,200})$/gm;
const MDX_SYNTAX =
  /\{\/\*[^]{0,5000}?\*\/\}|<\/?[A-Z][\w.]*(?:\s(?:[^<>{}]|\{[^{}]*\}){0,2000})?\/?>/g;

const QUERY =
  /^(`{3,}|~{3,})[ \t]*(?:base|dataview(?:js)?|query|tasks)[ \t]*\n(?:.*\n){0,2000}?\1[ \t]*$|!\[\[[^[\]|#\n]+\.base(?:[#|][^[\]\n]*)?\]\]/gim;

/** The notes that define Logseq's block ids, by id. */
export function blockOwners(notes: { path: string; text: string }[]): Map<string, string> {
  return new Map(
    notes.flatMap(({ path, text }) =>
      Array.from(text.matchAll(BLOCK_ID), ([, id = '']) => [id, path] as const),
    ),
  );
}

/** A body as Obsidian's Markdown, without bookkeeping. `ownerOf` finds the note with a block id. */
export function plainBody(
  path: string,
  body: string,
  ownerOf?: (id: string) => string | undefined,
): string {
  if (isOnlyQueries(body)) return '';
  let text = body;
  const replace = (pattern: RegExp, by: Parameters<typeof replaceMasked>[3]) => {
    if (text.search(pattern) >= 0) text = replaceMasked(text, maskLiterals(text), pattern, by);
  };
  if (/\.mdx$/i.test(path))
    for (const pattern of [MDX_STATEMENT, MDX_SYNTAX]) replace(pattern, () => '');
  // Plain text has no comments.
  if (/\.txt$/i.test(path))
    replace(/%(?=%)|<(?=!--)/g, (found) => (found === '%' ? '%\\' : '&lt;'));
  if (/:: |:LOGBOOK:/.test(text)) replace(LOGSEQ_LINE, () => '');
  replace(BLOCK_REFERENCE, (_, [, id = '']) => {
    const owner = ownerOf?.(id);
    return owner === undefined ? '' : wikilink(owner, { label: noteName(owner) });
  });
  return text;
}

/** Whether a body has views of other notes, and apart from headings nothing else. */
export function isOnlyQueries(body: string): boolean {
  if (!/\.base\b|(?:```|~~~)[ \t]*(?:base|dataview|query|tasks)/i.test(body)) return false;
  const rest = body.replace(QUERY, '');
  return rest !== body && rest.replace(/^(?:#{1,6} .*|---+)$/gm, '').trim() === '';
}
