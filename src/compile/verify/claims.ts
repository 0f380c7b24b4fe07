import { replaceMasked } from '../../markdown/mask';
import { mustBePlaced, type Source } from '../../sources/note';
import { flatMap, groupBy } from '../../util/lists';
import { escapePipes } from '../../util/strings';
import { endsWithColon, isCopyOf } from '../analysis';
import { maskForCitations, readCitations } from '../request/citations';
import { citedSentences, type Clause, isFragment } from './clauses';
import type { ParsedPart, ReplyItem } from './reply';

/** A sentence or a table's row. It stays or goes as a whole: half of one may say something else. */
export interface Claim {
  /** Without its citations. */
  text: string;
  clauses: { text: string; cites: Source[] }[];
  /** It was cited, if only by ids that the part does not have. */
  hasIds: boolean;
  /** It leads into an exhibit, list or table. */
  introduces?: boolean;
  /** How many entries the list has that comes right after it. */
  listLength?: number;
  /** It stands in a nested entry of a list. */
  nested?: boolean;
  /** It has no citations of its own, and takes those of the claim that follows. */
  sharesCitations?: boolean;
  /** With its neighbours, it gives the one passage that they cite, whole and word for word. */
  isCopy?: boolean;
}

export type ClaimBlock =
  | { kind: 'part' | 'fence' | 'definition'; text: string }
  | { kind: 'heading'; text: string; level: number }
  | { kind: 'placement'; sources: Source[] }
  | { kind: 'paragraph'; claims: Claim[] }
  | { kind: 'list'; entries: { indent: number; number?: number; claims: Claim[] }[] }
  | { kind: 'table'; text: string; header: string[]; claims: Claim[] };

/** What a reply claims for one part of its request. */
export interface ReplyPart {
  /** The passages that were sent for it. */
  sources: Source[];
  blocks: ClaimBlock[];
  /** The claims of all its blocks, in order. */
  claims: Claim[];
  /** Its text as the model wrote it, without code. */
  prose: string[];
}

export function readClaims({ ids, items }: ParsedPart): ReplyPart {
  const joined = joinFragments(items);
  const blocks: ClaimBlock[] = [];
  for (const [index, item] of joined.entries()) {
    const block = readBlock(item, joined[index + 1], ids);
    const last = blocks.at(-1);
    if (block.kind === 'list' && last?.kind === 'list') last.entries.push(...block.entries);
    else blocks.push(block);
  }
  for (const [index, block] of blocks.entries()) {
    const above = blocks[index - 1];
    const leadIn = above?.kind === 'paragraph' && above.claims.at(-1);
    if (leadIn && block.kind === 'list')
      leadIn.listLength = block.entries.filter(({ indent }) => indent === 0).length;
  }
  const claims = blocks.map(claimsIn);
  claims.forEach(markCopies);
  const prose = items.filter(({ kind }) => !['fence', 'part', 'placement'].includes(kind));
  return {
    sources: [...ids.values()],
    blocks,
    claims: claims.flat(),
    prose: prose.map(({ written }) => written),
  };
}

function markCopies(claims: Claim[]): void {
  const onlyPassage = ({ clauses: [first, second] }: Claim) =>
    !second && first?.cites.length === 1 ? first.cites[0]?.passage : undefined;
  for (const [passage, own] of groupBy(claims, onlyPassage))
    if (passage && isCopyOf(passage, own)) for (const claim of own) claim.isCopy = true;
}

function claimsIn(block: ClaimBlock): Claim[] {
  if (block.kind === 'list') return block.entries.flatMap(({ claims }) => claims);
  return 'claims' in block ? block.claims : [];
}

/** A paragraph that is only a word such as "or" belongs to the paragraph that follows. */
function joinFragments(items: ReplyItem[]): ReplyItem[] {
  const joinsNext = (item?: ReplyItem, next?: ReplyItem) =>
    item?.kind === 'paragraph' &&
    next?.kind === 'paragraph' &&
    isFragment(item.text) &&
    /\p{L}$/u.test(item.text);
  return items.flatMap((item, index) => {
    const before = items[index - 1];
    if (joinsNext(item, items[index + 1])) return [];
    if (!before || !joinsNext(before, item)) return item;
    return { ...item, ...readCitations(`${before.written} ${item.written}`) };
  });
}

function readBlock(
  item: ReplyItem,
  next: ReplyItem | undefined,
  ids: Map<string, Source>,
): ClaimBlock {
  const resolve = (cited: string[]) => flatMap(new Set(cited), (id) => ids.get(id) ?? []);
  const claimOf = (clauses: Clause[]): Claim => ({
    text: clauses.map(({ text }) => text).join(' '),
    hasIds: clauses.every((clause) => clause.ids.length > 0),
    clauses: clauses.map((clause) => ({ text: clause.text, cites: resolve(clause.ids) })),
  });
  const sentenceClaims = (nested: boolean) => {
    const introduced = idsIntroducedBy(item, next);
    return citedSentences(item).map(({ clauses, sharesCitations }, index, all): Claim => {
      const introduces = introduced.length > 0 && index === all.length - 1;
      // What a sentence introduces is its citation, if it has no other.
      const cited = clauses.map((clause) =>
        introduces && clause.ids.length === 0 ? { ...clause, ids: introduced } : clause,
      );
      return Object.assign(claimOf(cited), { introduces, nested, sharesCitations });
    });
  };

  if (item.kind === 'placement') return { kind: 'placement', sources: resolve(item.ids) };
  if (item.kind === 'paragraph' && item.text === '')
    return { kind: 'placement', sources: resolve(item.ids).filter((s) => mustBePlaced(s.passage)) };
  switch (item.kind) {
    case 'paragraph':
      return { kind: 'paragraph', claims: sentenceClaims(false) };
    case 'entry': {
      const { indent, number } = item;
      return { kind: 'list', entries: [{ indent, number, claims: sentenceClaims(indent > 0) }] };
    }
    case 'table': {
      const lines = item.written.split('\n').map(readCitations);
      const [head, ...rows] = lines.map((line) => ({ ...line, cells: cellsOf(line.text) }));
      const header = head?.cells ?? [];
      for (const { cells } of rows) while (cells.length > header.length) header.push('');
      // A column of nothing but citations would be left empty.
      if (header.length > 1 && rows.every(({ cells }) => !cells[header.length - 1])) header.pop();
      const claims = rows.map(({ cells, ids }) =>
        claimOf([{ text: cells.slice(0, header.length).join(' | '), ids }]),
      );
      return { kind: 'table', text: item.written, header, claims };
    }
    case 'heading':
      return { kind: 'heading', text: item.text, level: item.level };
    default:
      return { kind: item.kind, text: item.written };
  }
}

/** The ids of the exhibit, list or table that an item leads into. */
function idsIntroducedBy(item: ReplyItem, next: ReplyItem | undefined): string[] {
  if (item.kind === 'entry' && next?.kind === 'entry')
    return next.indent > item.indent ? next.ids : [];
  const follows = next?.kind === 'placement' || next?.kind === 'entry' || next?.kind === 'table';
  const isIntroduction = next?.kind === 'placement' || endsWithColon(item.text);
  return follows && isIntroduction ? next.ids : [];
}

/** The cells of a table's row, with the pipes within them escaped. */
function cellsOf(row: string): string[] {
  return replaceMasked(row, maskForCitations(row), /\\?\|/g, (pipe) => (pipe === '|' ? '\n' : pipe))
    .replace(/^\n|\n$/g, '')
    .split('\n')
    .map((cell) => escapePipes(cell.trim()));
}
