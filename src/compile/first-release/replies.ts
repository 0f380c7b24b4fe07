// Replies to batch jobs that the first release submitted. They are paid for, but answer requests
// that are no longer made, so they are read for what they say about each note.

import * as z from 'zod/mini';
import type { FirstReleaseReply, Model } from '../../llm/model';
import { jsonIn } from '../../llm/reply-text';
import { replaceMasked } from '../../markdown/mask';
import type { Settings } from '../../settings';
import { mustBePlaced, type Note, type Passage, type Source } from '../../sources/note';
import { maskCredentials } from '../../text/credentials';
import { termsOf } from '../../text/terms';
import { parseJson } from '../../util/json';
import { countsOf, groupBy, ranked, sum } from '../../util/lists';
import { oneLine } from '../../util/strings';
import { CITATION, idsIn, maskForCitations, PLACEMENT } from '../request/citations';
import type { RequestPart } from '../request/write-request';
import { align, likenessOf, type Use } from './align';

const IDS = new RegExp(`${PLACEMENT.source}|${CITATION.source}`, 'gi');
const PART = /^\s*<\/?part\b[^<>]*>/im;
/** No request has this id, so verification drops what cites only it. */
const UNKNOWN_ID = 'zz0';

const planSchema = z.object({ notes: z.array(z.object({ id: z.string(), topic: z.string() })) });

/** What a reply wrote for one page. */
interface ReplyPart {
  lines: { text: string; passages: Passage[] }[];
  /** By the reply's ids. */
  passages: Map<string, Passage[]>;
  notes: Set<Note>;
}

export class FirstReleaseReplies {
  private readonly parts: ReplyPart[];

  /** Undefined if there are none on these notes. It throws `Postponed` while any is still to come. */
  static on(notes: Note[], model: Model, { grouping }: Settings): FirstReleaseReplies | undefined {
    // The first release knew only pages within rooms.
    if (grouping === 'subjects') return undefined;
    const byPath = new Map(notes.map((note) => [note.path, note]));
    const replies = model.firstReleaseReplies?.(new Set(byPath.keys())) ?? [];
    return replies.length > 0 ? new FirstReleaseReplies(replies, byPath) : undefined;
  }

  private constructor(
    private readonly replies: FirstReleaseReply[],
    notes: Map<string, Note>,
  ) {
    const all = replies.map((reply) => readParts(reply, notes));
    const passagesIn = (parts: ReplyPart[]) =>
      new Set(parts.flatMap(({ passages }) => [...passages.values()].flat()));
    // A passage was asked for twice if a note changed in between, and nothing says which is newer.
    const counts = countsOf(all.flatMap((parts) => [...passagesIn(parts)]));
    const isAskedTwice = (parts: ReplyPart[]) => {
      const own = [...passagesIn(parts)];
      return own.filter((passage) => counts.get(passage) !== 1).length * 2 > own.length;
    };
    this.parts = all.filter((parts) => !isAskedTwice(parts)).flat();
  }

  /** Each note's topic, by path. Notes that were written together get the one that most of them have. */
  topics(fallback: string | undefined): Map<string, string> {
    const topics = new Map(this.replies.flatMap(readTopics));
    for (const { notes } of this.parts) {
      const paths = [...notes].map(({ path }) => path);
      const [[topic = fallback] = []] = ranked(paths.flatMap((path) => topics.get(path) ?? []));
      for (const path of paths) if (topic) topics.set(path, topic);
    }
    return topics;
  }

  /** Whether they have text of this kind on any of these passages. */
  hasTextOn(kind: RequestPart['kind'], sources: Source[]): boolean {
    return this.linesOn(kind, sources).length > 0;
  }

  /** Their text as a reply to these parts, which have these ids. */
  replyTo(parts: RequestPart[], ids: Map<string, Source>[]): string {
    const texts = parts.map(({ kind, sources }, index) => {
      const idOf = new Map([...(ids[index] ?? [])].map(([id, { passage }]) => [passage, id]));
      const lines = this.linesOn(kind, sources).map(({ text, part }) =>
        replaceMasked(text, maskForCitations(text), IDS, (found) => {
          const passages = idsIn(found).flatMap((id) => part.passages.get(id) ?? []);
          const isPlacement = found.startsWith('{');
          const meant =
            isPlacement && passages.some(mustBePlaced) ? passages.filter(mustBePlaced) : passages;
          const list = meant.flatMap((passage) => idOf.get(passage) ?? []).join(', ') || UNKNOWN_ID;
          return isPlacement ? `{{${list}}}` : `[${list}]`;
        }),
      );
      return [`<part n="${index + 1}">`, ...lines].join('\n');
    });
    return maskCredentials(texts.join('\n'));
  }

  /** The lines that cite these passages, each after its heading and the uncited lines above it. */
  private linesOn(kind: RequestPart['kind'], sources: Source[]) {
    const wanted = new Set(sources.map(({ passage }) => passage));
    const lines = this.parts.flatMap((part) => {
      if (!sources.some(({ note }) => part.notes.has(note))) return [];
      const kept: { text: string; part: ReplyPart; isLead: boolean }[] = [];
      let [waiting, isLead] = [[] as string[], true];
      for (const { text, passages } of part.lines) {
        if (text.startsWith('## ')) [waiting, isLead] = [[], false];
        waiting.push(text);
        if (passages.length === 0) continue;
        const isWanted = passages.some((passage) => wanted.has(passage));
        if (isWanted) kept.push(...waiting.map((each) => ({ text: each, part, isLead })));
        waiting = isWanted ? [] : waiting.filter((each) => each.startsWith('## '));
      }
      return kept;
    });
    const [lead, body] = [true, false].map((is) => lines.filter(({ isLead }) => isLead === is));
    return [...((kind !== 'sections' && lead) || []), ...((kind !== 'lead' && body) || [])];
  }
}

/** A plan numbers its notes. It also numbers the parts of a long one, and then cannot be read. */
function readTopics({ notes, text }: FirstReleaseReply): [path: string, topic: string][] {
  const entries = planSchema.safeParse(parseJson(jsonIn(text).at(-1) ?? '')).data?.notes ?? [];
  const paths = entries.map(({ id }) => notes[Number(id.slice(1)) - 1]);
  if (paths.includes(undefined)) return [];
  return entries.map(({ topic }, i) => [paths[i] ?? '', maskCredentials(oneLine(topic))]);
}

function readParts(
  { notes: paths, text }: FirstReleaseReply,
  notes: Map<string, Note>,
): ReplyPart[] {
  const parts = text.split(PART).map((part) =>
    part.split('\n').map((line) => {
      const found: string[] = [];
      const words = replaceMasked(line, maskForCitations(line), IDS, (ids) => {
        found.push(ids);
        return '\0';
      });
      return { text: line, found, words: words.split('\0') };
    }),
  );
  const uses = new Map<string, Use>();
  for (const { found, words } of parts.flat()) {
    for (const [i, citation] of found.entries()) {
      for (const id of idsIn(citation)) {
        const use = uses.get(id) ?? { terms: new Set(), isPlaced: false };
        for (const term of termsOf(words[i] ?? '')) use.terms.add(term);
        uses.set(id, { ...use, isPlaced: use.isPlaced || citation.startsWith('{') });
      }
    }
  }

  const byLetters = groupBy(uses, ([id]) => id.replace(/\d+/, ''));
  // Letters count the notes of the request, unless a note stood in two of its parts.
  const isOneEach = [...byLetters.keys()].every((letters) => indexOf(letters) < paths.length);
  const sources = new Map<string, { note: Note; passages: Passage[] }>();
  for (const [letters, own] of byLetters) {
    const numbered = own.sort(([a], [b]) => a.length - b.length || (a < b ? -1 : 1));
    const inOrder = numbered.map(([, use]) => use);
    const fit = ({ passages }: Note) =>
      sum(inOrder, (use) => Math.max(...passages.map((passage) => likenessOf(use, passage))));
    const [note] = (isOneEach ? paths.slice(indexOf(letters)).slice(0, 1) : paths)
      .flatMap((path) => notes.get(path) ?? [])
      .sort((a, b) => fit(b) - fit(a));
    if (!note) continue;
    const aligned = align(inOrder, note);
    numbered.forEach(([id], i) => sources.set(id, { note, passages: aligned[i] ?? [] }));
  }

  return parts.map((part) => {
    const known = (found: string[]) => found.flatMap(idsIn).filter((id) => sources.has(id));
    const passagesOf = (id: string) => sources.get(id)?.passages ?? [];
    const ids = part.flatMap(({ found }) => known(found));
    return {
      lines: part.map((line) => ({ ...line, passages: known(line.found).flatMap(passagesOf) })),
      passages: new Map(ids.map((id) => [id, passagesOf(id)])),
      notes: new Set(ids.flatMap((id) => sources.get(id)?.note ?? [])),
    };
  });
}

/** From 0 for a, and on with aa after z. */
function indexOf(letters: string): number {
  return [...letters].reduce((index, letter) => index * 26 + letter.charCodeAt(0) - 96, 0) - 1;
}
