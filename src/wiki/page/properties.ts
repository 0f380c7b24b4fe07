import { splitFrontMatter } from '../../markdown/front-matter';
import { wikilink } from '../../markdown/links';
import { jsonWithEscapes } from '../../util/json';
import { withPlainLineEnds } from '../../util/strings';
import { hasTrait } from '../kinds';
import { SUBJECTS_FOLDER } from '../names';
import { pageFields } from './fields';
import { isUnknownPath } from './note-paths';
import { type PageState, spansRooms } from './state';

type Value = string | string[] | undefined;

/** A page's front matter as blocks of lines by property, so that the user's stay byte for byte. */
export type PropertyBlocks = Map<string, string>;

const ID = 'room-wiki-id';
/** A merge by characters can take the closing line. Our properties then end at the first empty one. */
const FRONT_MATTER =
  /^\s*---[ \t]*\r?\n(?:([^]*?)\r?\n---[ \t]*(?:\r?\n|$)|(room-wiki-id:.*(?:\r?\n.+)*))/;

/** The contract's properties, in their order. The dates do not follow from the state. */
function propertiesOf(id: string, state: PageState): Record<string, Value> {
  const isStale = state.stale === true || state.sections.some((section) => section.isRejected);
  return {
    [ID]: id,
    type: 'wiki',
    kind: state.kind,
    title: state.title,
    room: state.room,
    category: spansRooms(state) ? SUBJECTS_FOLDER : state.room.split('/')[0],
    created: undefined,
    updated: undefined,
    sources: state.notes.flatMap(({ path }) => (isUnknownPath(path) ? [] : wikilink(path))),
    tags: state.tags,
    status: hasTrait(state, 'copiesNotes') ? 'draft' : isStale ? 'stale' : 'current',
    agent: state.agent,
  };
}

export function splitPage(text: string): { front: PropertyBlocks; body: string } {
  const match = FRONT_MATTER.exec(text);
  const front: PropertyBlocks = new Map();
  for (const block of (match?.[1] ?? match?.[2])?.split(/\n(?=[^\s-])/) ?? []) {
    const name = /^["']?([^"':\n]+)["']?:/.exec(block)?.[1];
    // Comments and repeated names are kept under a name that no property has.
    front.set(name === undefined || front.has(name) ? `\n${front.size}` : name, block);
  }
  return { front, body: text.slice(match?.[0].length ?? 0) };
}

/** Empty unless the front matter has one. A file that only quotes the property is not ours. */
export function pageId(text: string): string {
  const [front = ''] = FRONT_MATTER.exec(text) ?? [];
  return /^["']?room-wiki-id["']?[ \t]*:[ \t]*["']?([^\s"']*)/m.exec(front)?.[1] ?? '';
}

/** What a page's properties say that it is, for when its state is lost. */
export function identityIn(text: string, path: string) {
  const { front } = splitPage(withPlainLineEnds(text));
  const [kind, room, title, agent] = ['kind', 'room', 'title', 'agent'].map(
    (name) => listOf(front, name)[0],
  );
  const tags = front.has('tags') ? [] : undefined;
  return pageFields.safeParse({ kind, room: room ?? '', title, agent, tags, assignedPath: path })
    .data;
}

/** Rewrites only the properties whose value changed on our side since `was`, or that a merge spoilt. */
export function printFrontMatter(
  page: { id: string; front: PropertyBlocks; state: PageState },
  was: PageState | undefined,
  updated: string | undefined,
  isRepaired = false,
): string {
  const front = new Map(page.front);
  const before = was ? propertiesOf(page.id, was) : {};
  const now = propertiesOf(page.id, page.state);
  if (isRepaired) {
    for (const [name, block] of front) {
      // Both devices' value of one property.
      if (name.startsWith('\n') && Object.hasOwn(now, block.split(':', 1).join()))
        front.delete(name);
    }
    for (const name of ['sources', 'status', 'agent']) before[name] = undefined;
  }
  // A merge may have kept only one device's.
  const listed = front.get('sources')?.match(/^\s*- /gm)?.length;
  if (listed !== undefined && listed < page.state.notes.length) before.sources = undefined;
  if (!was) now.created = updated;
  now.updated = updated;
  for (const [name, value] of Object.entries(now)) {
    if (same(value, before[name])) continue;
    const merged = name === 'tags' ? mergeTags(front, was?.tags, page.state.tags) : value;
    setProperty(front, name, merged);
  }
  return `---\n${[...front.values()].join('\n')}\n---\n`;
}

/** Without a value, the property is removed. */
export function setProperty(front: PropertyBlocks, name: string, value: Value): void {
  if (value === undefined) front.delete(name);
  else front.set(name, `${name}:${printValue(name, value)}`);
}

/** Whether the user added a property or changed one. Obsidian itself rewrites `sources`. */
export function hasOwnProperties(id: string, front: PropertyBlocks, state: PageState): boolean {
  const ours = propertiesOf(id, state);
  return [...front.keys()].some((name) => {
    if (!Object.hasOwn(ours, name)) return true;
    if (name === 'tags') return !same(listOf(front, name), state.tags ?? []);
    const value = ours[name];
    return typeof value === 'string' && listOf(front, name).join() !== value;
  });
}

/** A property's values as text. */
export function listOf(front: PropertyBlocks, name: string): string[] {
  const value = splitFrontMatter(`---\n${front.get(name) ?? ''}\n---\n`).properties[name];
  return [value]
    .flat()
    .flatMap((item) => (['string', 'number'].includes(typeof item) ? String(item) : []));
}

function mergeTags(front: PropertyBlocks, was: string[] = [], now?: string[]): Value {
  const standing = listOf(front, 'tags');
  const added = standing.filter((tag) => !was.includes(tag));
  if (!now && added.length === 0) return undefined;
  const kept = (now ?? []).filter((tag) => standing.includes(tag) || !was.includes(tag));
  return [...new Set([...kept, ...added])];
}

function printValue(name: string, value: string | string[]): string {
  if (name === 'created' || name === 'updated') return ` ${String(value)}`;
  if (typeof value === 'string') return ` ${scalar(value)}`;
  return value.map((item) => `\n  - ${scalar(item)}`).join('') || ' []';
}

/** Anything that YAML might read as other than text is quoted. JSON's quoting is valid YAML. */
function scalar(text: string): string {
  const plain =
    /^\p{L}[\p{L}\p{N} ./_-]*$/u.test(text) &&
    !/ $|^(?:true|false|null|yes|no|on|off|y|n)$/i.test(text);
  return plain ? text : jsonWithEscapes(text, /[\u007f-\u009f\u2028\u2029\ufffe\uffff%]/g);
}

function same(a: Value, b: Value): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
