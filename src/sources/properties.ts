import { findFrontMatter, parseProperties, type Properties } from '../markdown/front-matter';
import { COMMON_STOPS } from '../text/sentences';
import { foldCase, oneLine } from '../util/strings';

/** A note's properties by their names in lower case, each as the values that it lists. */
export type NoteProperties = Map<string, string[]>;

/** Longer front matter is not parsed, and stays in the note as text. */
const MAX_FRONT_MATTER = 100_000;

/**
 * Splits a note with `\n` line ends. Front matter that is broken, unclosed or really prose stays
 * in the body, and gives what properties can be read from it line by line.
 */
export function readProperties(text: string): {
  properties: NoteProperties;
  body: string;
  areInBody?: true;
} {
  const frontMatter = findFrontMatter(text);
  if (!frontMatter) return { properties: new Map(), body: text };
  const { block, body } = frontMatter;
  if (body === undefined) {
    return { properties: salvage(block.split('\n\n', 1)[0] ?? ''), body: text, areInBody: true };
  }
  const parsed = parseBlock(block);
  const properties = parsed ? listed(parsed) : salvage(block);
  if (parsed && !isProse(block)) return { properties, body };
  // A `---` after a fence may be part of the code. Otherwise the closing line is left out, since
  // it would make a heading of the line above it.
  const isCode = !parsed && /```|~~~/.test(block);
  return { properties, body: isCode ? text : `${block}\n${body}`, areInBody: true };
}

/** Undefined for front matter that is broken, or too long to parse. */
export function parseBlock(block: string): Properties | undefined {
  return block.length > MAX_FRONT_MATTER ? undefined : parseProperties(untagged(block), 'failsafe');
}

/**
 * Whether valid YAML is really text between two rules. Properties must not be sent, and some
 * plugins do set them off by blank lines, so it takes two more signs.
 */
function isProse(block: string): boolean {
  if (!/^(?:#{1,6} .*\n)?[ \t]*\n/.test(block)) return false;
  const hasHeading = /^#{1,6} .*\n[ \t]*\n/m.test(block);
  const hasSentence = new RegExp(`: \\S+ \\S+ \\S|[${COMMON_STOPS}]$`, 'm').test(block);
  const hasPropertyName = /^[a-z_][\w-]*:/m.test(block);
  return [hasHeading, hasSentence, !hasPropertyName].filter(Boolean).length >= 2;
}

/** YAML would take the tag in `tags: #idea` for a comment. */
function untagged(block: string): string {
  let inTags = false;
  const lines = block.split('\n').map((line) => {
    if (/^[^\s-]/.test(line)) inTags = /^tags?[ \t]*:/i.test(line);
    return inTags ? line.replace(/([\s,[])#(?=[^\s#])/g, '$1') : line;
  });
  return lines.join('\n');
}

function listed(parsed: Properties): NoteProperties {
  return new Map(
    Object.entries(parsed).map(([name, value]) => [foldCase(name), valuesOf(value, new Set())]),
  );
}

function valuesOf(value: unknown, seen: Set<object>): string[] {
  if (typeof value === 'string') return value.trim() ? [oneLine(value)] : [];
  // An alias can make a value contain itself.
  if (typeof value !== 'object' || value === null || seen.has(value)) return [];
  seen.add(value);
  if (!Array.isArray(value)) {
    return Object.entries(value).map(
      ([name, inner]) => `${name}: ${valuesOf(inner, seen).join(', ')}`,
    );
  }
  // YAML reads an unquoted [[link]] as a list in a list.
  const values = value.flatMap((item) => valuesOf(item, seen));
  return value.length === 1 && Array.isArray(value[0]) ? [`[[${values.join(', ')}]]`] : values;
}

/** Reads `name: value` lines, and the list items under them. */
function salvage(block: string): NoteProperties {
  const properties: NoteProperties = new Map();
  let values: string[] = [];
  for (const line of block.split('\n')) {
    const [, name, value = ''] = /^(?:\s*- |([^\s:][^:]*):)(.*)/.exec(line) ?? [];
    if (name) properties.set(foldCase(name.trim()), (values = []));
    if (value.trim()) values.push(value.trim().replace(/^["']|["']$/g, ''));
  }
  return properties;
}

/** The tags among a note's properties, without `#`. */
export function propertyTags(properties: NoteProperties): string[] {
  return ['tags', 'tag']
    .flatMap((name) => properties.get(name) ?? [])
    .flatMap((value) => value.split(/[\s,;#[\]"']+/));
}
