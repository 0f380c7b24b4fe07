import { findFrontMatter } from '../../markdown/front-matter';
import { withoutEmbeds } from '../../markdown/links';
import { foldCase } from '../../util/strings';
import { pathMatcher } from '../globs';
import type { NoteProperties } from '../properties';
import { asMarkdown, type FilePart, tableOf } from './part';

/** What Obsidian, publishing tools and plugins keep in properties, and what is read elsewhere. */
const BOOKKEEPING = new RegExp(
  `^(?:${[
    'tags?|wiki(?:-.*)?|room-wiki.*|css-?class(?:es)?|(?:.*[ _-])?(?:id|uid|uuid|guid)|zettelid',
    '(?:date[ _-]?)?(?:created|modified|updated)(?:[ _-]?(?:at|on|date|time))?|creation[ _-]?date',
    'modification[ _-]?date|last[ _-]?(?:mod|modified|updated|edited)|[cm]time|date|day',
    'publish|permalink|slug|layout|draft|template|share(?:_.*)?|sidebar_.*|position',
    'banner(?:[_-].*)?|cover|image|icon(?:ize|color)?|sticker|color|fileclass|_.*',
    'obsidian(?:ui|editing)mode|disabled rules|linter-.*|longform|enabletoc|number headings',
    '(?:dg|sr|bc|excalidraw|kanban|mindmap|annotation|database|todoist|readwise)[-_].*',
  ].join('|')})$`,
);
const SECRET = '(?:password|passwd|secret|token|api[ _-]?key)s?';
const SECRET_NAME = new RegExp(`${SECRET}$`);
/** A nested property is a value that starts with its name. */
const NESTED_SECRET = new RegExp(`${SECRET}: `, 'i');
/** These say what a note is called, which is a fact only beside others. */
const NAMES = /^(?:title|alias(?:es)?)$/;

const LINK_OR_URL = /(\[\[[^[\]\n]+\]\]|\[[^[\]\n]*\]\([^()\s]+\)|https?:\/\/[^\s<>]+)/;
const WITH_VALUE = /^["']?([^\s#:"'-][^:\n"']*)["']?:(?:[ \t]+(?!\[\]|""|'')\S|[ \t]*\n[ \t]*- )/gm;

/** The properties that say something, without bookkeeping and those that match `ignored`. */
export function factsAmong(properties: NoteProperties, ignored: string[]): [string, string[]][] {
  const isIgnored = pathMatcher(ignored);
  return [...properties].flatMap(([name, all]) => {
    const values = all.filter((value) => !NESTED_SECRET.test(value));
    return values.length > 0 && isFact(name) && !isIgnored(name) ? [[name, values]] : [];
  });
}

function isFact(name: string): boolean {
  return !BOOKKEEPING.test(name) && !SECRET_NAME.test(name);
}

/** Whether a note seems to have such facts. It is quick, since it parses no YAML. */
export function mayHaveFacts(text: string): boolean {
  const { block = '', body } = findFrontMatter(text) ?? {};
  const names = Array.from(block.matchAll(WITH_VALUE), ([, name = '']) => foldCase(name.trim()));
  return body !== undefined && names.some((name) => isFact(name) && !NAMES.test(name));
}

/** Properties as a table. Links in them stay links, and all else is plain text. */
export function factsTable(facts: [name: string, values: string[]][]): FilePart[] {
  if (facts.every(([name]) => NAMES.test(name))) return [];
  const cellOf = (value: string) =>
    withoutEmbeds(value)
      .split(LINK_OR_URL)
      .map((piece, index) => (index % 2 === 1 ? piece : asMarkdown(piece)))
      .join('');
  const rows = facts.map(([name, values]) => [asMarkdown(name), values.map(cellOf).join(', ')]);
  return [{ markdown: tableOf([['Property', 'Value'], ...rows]), headings: [] }];
}
