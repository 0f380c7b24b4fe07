import type { Source } from '../../sources/note';
import { flatMap, ranked } from '../../util/lists';
import { endsWithColon } from '../analysis';
import { type CitedText, idsIn, readCitations } from '../request/citations';
import { CITED_END, isOnlyCitations, type RawItem, readItems } from './reply-items';
import { respeller } from './respell';

/** One block of a reply, as yet unchecked. */
export type ReplyItem = RawItem & CitedText;

/** What a reply says for one part of its request. */
export interface ParsedPart {
  ids: Map<string, Source>;
  items: ReplyItem[];
}

/**
 * Gives each item of a reply to the part whose ids it cites, since the model's own part tags may be
 * wrong or missing. An item without ids, such as a heading, goes with the next one that has some.
 */
export function parseReply(reply: string, ids: Map<string, Source>[]): ParsedPart[] {
  const parts = ids.map((own): ParsedPart => ({ ids: own, items: [] }));
  const partOf = new Map(flatMap(parts, (part) => [...part.ids.keys()].map((id) => [id, part])));
  let [current] = parts;
  const waiting: ReplyItem[] = [];
  const flush = () => {
    for (const item of waiting.splice(0)) current?.items.push(item);
  };
  for (const item of shareCitations(readItems(reply, respeller(ids)).map(withCitations), partOf)) {
    if (item.kind === 'part') flush();
    waiting.push(item);
    const [mostCited] = ranked(flatMap(item.ids, (id) => partOf.get(id) ?? []));
    if (!mostCited) continue;
    current = mostCited[0];
    flush();
  }
  flush();
  return parts;
}

/**
 * Models also cite a whole block at once: on a line after it, or at its introduction or heading.
 * Each paragraph, entry and row without citations of its own then takes those.
 */
function shareCitations(items: ReplyItem[], known: Map<string, unknown>): ReplyItem[] {
  const shared: ReplyItem[] = [];
  /** The cited items that the next one may stand under, outermost first. */
  let above: ReplyItem[] = [];
  const depthOf = (item: ReplyItem) =>
    item.kind === 'entry'
      ? item.indent
      : item.kind === 'table'
        ? 0
        : item.kind === 'heading'
          ? -2
          : -1;
  for (const item of items) {
    const ids = item.ids.filter((id) => known.has(id));
    if (isOnlyCitations(item.kind, item.written)) {
      let at = shared.length;
      while (isListed(shared[at - 1])) at--;
      if (at === shared.length || endsWithColon(shared[at - 1]?.text ?? '')) at--;
      const block = shared.splice(Math.max(0, at));
      // An id that no text takes is still a placement.
      const cited = block.map((each) => withIds(each, ids));
      shared.push(...cited, ...(cited.some((each, i) => each !== block[i]) ? [] : [item]));
    } else if (item.kind === 'placement' || item.kind === 'fence') {
      shared.push(item);
    } else {
      above = above.filter((each) => item.kind !== 'part' && depthOf(each) < depthOf(item));
      const mayInherit = item.ids.length === 0 || item.kind === 'table';
      shared.push(mayInherit ? withIds(item, above.at(-1)?.ids ?? []) : item);
      if (ids.length > 0) above.push(item);
    }
  }
  return shared;
}

function isListed(item: ReplyItem | undefined): boolean {
  return item?.kind === 'entry' || item?.kind === 'table';
}

/** Adds a citation to the end of a paragraph, an entry or each row, unless one stands there. */
function withIds(item: ReplyItem, ids: string[]): ReplyItem {
  if (ids.length === 0 || (item.kind !== 'paragraph' && !isListed(item))) return item;
  const lines = item.written.split('\n').map((line, row) => {
    const isCited =
      item.kind === 'table'
        ? row === 0 || readCitations(line).ids.length > 0
        : CITED_END.test(line);
    return isCited ? line : `${line} [${ids.join(', ')}]`;
  });
  const written = lines.join('\n');
  return written === item.written ? item : { ...item, ...readCitations(written) };
}

function withCitations(item: RawItem): ReplyItem {
  const { kind, text } = item;
  if (kind !== 'placement' && kind !== 'fence' && kind !== 'definition')
    return Object.assign(item, readCitations(text));
  return { written: text, masked: text, ids: kind === 'placement' ? idsIn(text) : [], ...item };
}
