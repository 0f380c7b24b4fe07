import * as z from 'zod/mini';
import type { Request } from '../../llm/model';
import { isNamedByDate } from '../../sources/note-date';
import { parseJson } from '../../util/json';
import { distinct, groupBy, sum } from '../../util/lists';
import { clip, oneLine } from '../../util/strings';
import { roomName } from '../../wiki/names';
import { asAttribute, escapeForRequest } from '../request/escape';
import { PLAN_PROMPT } from '../request/prompts';
import { listOfStrings, strictObject } from '../request/schema';
import type { PlanItem } from './items';
import type { Offer } from './offers';
import { MAX_TITLE_LENGTH, type Placement, titleKey } from './placement';

const TOKENS_PER_ENTRY = 20;
/** A mixed note takes about one entry for every two passages. */
const ENTRIES_PER_PASSAGE = 0.6;

const SCHEMA = strictObject({
  subjects: listOfStrings('name', 'about'),
  notes: listOfStrings('id', 'topic', 'section'),
});

export interface PlanQuestion {
  room: string;
  language: string;
  /** How many topics the items should use, the offered ones included. */
  wanted: number;
  offered: Offer[];
  items: PlanItem[];
}

export function planRequest(question: PlanQuestion): Omit<Request, 'priority'> {
  const { room, language, wanted, offered, items } = question;
  const lines = [
    `Room: ${escapeForRequest(roomName(room, 'en'))}`,
    `Topics wanted: about ${wanted}`,
    ...(language ? [`Language: ${language}`] : []),
    '<topics>',
    ...offered.map(describeOffer),
    '</topics>',
    ...items.map(
      ({ name, shown }, i) => `<note id="n${i + 1}" name="${asAttribute(name)}">${shown}</note>`,
    ),
  ];
  const entries = sum(items, ({ isMixed, sources }) =>
    isMixed ? Math.ceil(sources.length * ENTRIES_PER_PASSAGE) : 1,
  );
  return {
    step: 'plan',
    system: PLAN_PROMPT,
    user: lines.join('\n'),
    schema: SCHEMA,
    expectedTokens: TOKENS_PER_ENTRY * entries,
    notes: distinct(items.map((item) => item.note.path)),
    derivedFrom: distinct(offered.flatMap((offer) => offer.notes)),
    usable: (text) => readPlan(text, question).size > 0,
  };
}

export function describeOffer({
  title,
  isSubject,
  about,
  aliases = [],
  headings = [],
}: Offer): string {
  const lines = [
    `- ${title}`,
    isSubject && `  Subject${about ? `: ${about}` : ''}`,
    aliases.length > 0 && `  Also called: ${aliases.join(', ')}`,
    headings.length > 0 && `  Sections: ${headings.join(' | ')}`,
  ];
  return escapeForRequest(lines.filter(Boolean).join('\n'));
}

const title = z.pipe(
  z.string(),
  z.transform((text) => clip(oneLine(text), MAX_TITLE_LENGTH)),
);
const entry = z.object({ id: z.string(), topic: title, section: z.catch(title, '') });
const subject = z.object({ name: title, about: z.catch(title, '') });
const list = z.array(z.unknown());

// Models that are not held to the schema also send the bare list, or an object keyed by id.
const reply = z.union([
  z.object({ notes: list, subjects: z.catch(list, []) }),
  z.pipe(
    list,
    z.transform((notes) => ({ notes, subjects: [] })),
  ),
  z.pipe(
    z.record(
      z.string(),
      z.union([
        z.pipe(
          z.string(),
          z.transform((topic) => ({ topic })),
        ),
        z.looseObject({}),
      ]),
    ),
    z.transform((byId) => ({
      notes: Object.entries(byId).map(([id, rest]) => ({ ...rest, id })),
      subjects: [],
    })),
  ),
]);

/** The placements of each item that the reply speaks of. A bad entry costs only its own passages. */
export function readPlan(
  text: string,
  { items, offered }: PlanQuestion,
): Map<PlanItem, Placement[]> {
  const { notes = [], subjects = [] } = reply.safeParse(parseJson(text)).data ?? {};
  const abouts = new Map([
    ...subjects
      .flatMap((each) => subject.safeParse(each).data ?? [])
      .map(({ name, about }) => [titleKey(name), about] as const),
    ...offered
      .filter((offer) => offer.isSubject)
      .map(({ title, about }) => [titleKey(title), about] as const),
  ]);
  // A page that exists keeps its kind, whatever the reply calls it.
  for (const offer of offered) if (!offer.isSubject) abouts.delete(titleKey(offer.title));

  const entries = groupBy(
    notes.flatMap((each) => entry.safeParse(each).data ?? []),
    ({ id }) => items[Number(/^\s*n(\d+)/i.exec(id)?.[1]) - 1],
  );
  const placed = items.map((item): [PlanItem, Placement[]] => {
    const own = (entries.get(item) ?? []).filter(({ topic }) => topic || item.isMixed);
    const numbers = own.map(({ id }) => (item.isMixed ? rangesIn(id) : []));
    // An entry without numbers takes the passages that no other names.
    const entryOf = (n: number) =>
      own[numbers.findIndex((ranges) => ranges.some(([from, to]) => from <= n && n <= to))] ??
      own[numbers.findIndex((ranges) => ranges.length === 0)];
    const runs =
      own.length > 0 ? [...groupBy(item.sources.entries(), ([i]) => entryOf(i + 1))] : [];
    const isOnOneThing = new Set(runs.map(([each]) => titleKey(each?.topic ?? ''))).size === 1;
    return [
      item,
      runs.map(([{ topic = '', section = '' } = {}, sources]) => ({
        note: item.note,
        sources: sources.map(([, source]) => source),
        title: topic,
        section,
        isSubject: topic !== '' && abouts.has(titleKey(topic)),
        about: abouts.get(titleKey(topic)),
        deservesPage:
          !item.isMixed ||
          (isOnOneThing &&
            item.sources.length === item.note.passages.length &&
            !isNamedByDate(item.note.path)),
      })),
    ];
  });
  return new Map(placed.filter(([, placements]) => placements.length > 0));
}

/** The passage numbers in an id such as `n2:1,4-6`. */
function rangesIn(id: string): [from: number, to: number][] {
  const found = id.replace(/n\d+/gi, '').matchAll(/(\d+)(?:\D{0,2}[-–]\D{0,2}(\d+))?/g);
  return [...found].map(([, from, to = from]) => [Number(from), Number(to)]);
}
