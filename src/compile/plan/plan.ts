import type { Clock } from '../../host';
import type { Model } from '../../llm/model';
import { estimateTokens } from '../../llm/tokens';
import type { Settings } from '../../settings';
import { type NoteSources, type Source, textOf } from '../../sources/note';
import { isNamedByDate, sortableDate } from '../../sources/note-date';
import { clusters } from '../../text/cluster';
import { NO_TERMS, vectorsInSlices } from '../../text/similarity';
import { chunkByWeight, groupBy, halves, ranked, settleAll, sum } from '../../util/lists';
import { collectInSlices, mapInSlices } from '../../util/scheduler';
import { compareText } from '../../util/strings';
import { pathsOf } from '../../wiki/render/draft';
import { FirstReleaseReplies } from '../first-release/replies';
import type { Room } from '../read/rooms';
import { PLAN_PRIORITY, PLAN_PROMPT } from '../request/prompts';
import { measure } from '../request/size';
import { isTooLarge } from '../request/write-request';
import { type PlanItem, planItemsOf } from './items';
import type { KnownSubjects, Offer } from './offers';
import { type Placement, titleKey } from './placement';
import { describeOffer, planRequest, readPlan } from './plan-request';
import { smallRoomTitle, type Topic, Topics, topicsWanted } from './topics';

const SAMPLE_SIZE = 25;
/** One sample cannot show the subjects of more notes than this, so larger rooms are cut up first. */
const SHARD_SIZE = 200;
/** These keep the prompt from growing with the room, or with the vault. */
const MAX_TOPICS = 30;
const MAX_SUBJECTS = 30;
/** Only the nearest topics are shown with their sections. */
const TOPICS_WITH_HEADINGS = 8;

export interface Planning {
  room: Room;
  settings: Settings;
  clock: Clock;
  model: Model;
  /** The room's topics that new notes may join, each with its page's text. */
  topics: { offer: Offer; text: string }[];
  subjects: KnownSubjects;
}

export interface RoomPlan {
  placements: Placement[];
  /** How many requests named pages without seeing each other's names, or all that are known. */
  independentRequests: number;
}

/**
 * The plan step: a page for each of these passages, given note by note. It never fails; at worst,
 * code does the grouping.
 */
export async function planRoom(unplaced: NoteSources[], planning: Planning): Promise<RoomPlan> {
  const { room, clock, subjects } = planning;
  const items = (
    await mapInSlices(unplaced, clock, async ({ note, sources }) => {
      await measure(sources, clock);
      const own = subjects.ofNote(note);
      const others = () => subjects.namedIn(textOf(sources)).filter((offer) => offer !== own);
      return planItemsOf({ note, sources }, () => others().length);
    })
  ).flat();
  const texts = [...items, ...planning.topics].map(({ text }) => text);
  const vectors = await vectorsInSlices(texts, clock);
  const existing = planning.topics.map(({ offer }, i): Topic => ({
    title: offer.title,
    page: { offer, vector: vectors[items.length + i] ?? NO_TERMS },
    items: [],
  }));
  const topics = new Topics(
    room,
    existing,
    new Map(items.map((item, i) => [item, vectors[i]])),
    clock,
  );

  const shards = await collectInSlices(clusters(topics.vectorsOf(items), SHARD_SIZE), clock);
  const plans = await settleAll(
    shards.map((shard) => {
      const own = shard.flatMap((i) => items[i] ?? []);
      return planShard(own, topics.nearest(own, existing), planning);
    }),
  );

  // Placing only now, in a fixed order, keeps the result independent of which reply came first.
  const placements: Placement[] = [];
  const sections = new Map<PlanItem, string>();
  const shardTopics = plans.map(({ planned }) => {
    const [used, left] = [new Set<Topic>(), [] as PlanItem[]];
    for (const [item, own = placeByNames(item, subjects)] of planned) {
      const [first] = own;
      if (!first) left.push(item);
      else if (!first.deservesPage || first.isSubject || !first.title) placements.push(...own);
      else used.add(topics.place(item, first.title));
      sections.set(item, first?.section ?? '');
    }
    return { used, left };
  });
  await mapInSlices(shardTopics, clock, ({ used, left }) =>
    topics.placeUnplanned(left, [...used], existing),
  );
  topics.absorbSmall();
  await mapInSlices(topics.fresh, clock, (topic) => topics.verify(topic));

  const onTopics = topics.all.flatMap(({ title, items: own }) =>
    own.map((item) => ({
      note: item.note,
      sources: item.sources,
      title,
      section: sections.get(item) ?? '',
      isSubject: false,
      deservesPage: true,
    })),
  );
  const unseen = subjects.all.length > MAX_SUBJECTS ? 1 : 0;
  return {
    placements: [...onTopics, ...placements],
    independentRequests: unseen + sum(plans, (plan) => plan.requests),
  };
}

/** Without the model's word, a subject gets its own note, and the passages that name only it. */
function placeByNames({ note, sources, isMixed }: PlanItem, subjects: KnownSubjects): Placement[] {
  const own = subjects.ofNote(note);
  if (!own && !isNamedByDate(note.path) && (!isMixed || sources.length === note.passages.length))
    return [];
  const subjectOf = ({ passage }: Source) => {
    const named = subjects.namedIn(passage.text);
    return own ?? (named.length === 1 ? named[0] : undefined);
  };
  return [...groupBy(sources, subjectOf)].map(([subject, run]) => ({
    note,
    sources: run,
    title: subject?.title ?? '',
    section: '',
    isSubject: subject !== undefined,
    deservesPage: own !== undefined,
  }));
}

/** Plans a spread sample, and then the other items in parallel against its pages. */
async function planShard(
  items: PlanItem[],
  nearest: Topic[],
  { room, model, settings, subjects }: Planning,
): Promise<{ planned: [PlanItem, Placement[] | undefined][]; requests: number }> {
  const space = model.budget - estimateTokens(PLAN_PROMPT);
  const known = nearest.slice(0, MAX_TOPICS).flatMap(({ page }, i) => {
    return page
      ? { ...page.offer, headings: i < TOPICS_WITH_HEADINGS ? page.offer.headings : [] }
      : [];
  });
  const wanted = topicsWanted(room, items, known.length);
  const replies = new Map<PlanItem, Placement[]>();
  let requests = 0;
  const firstRelease = FirstReleaseReplies.on(
    items.map(({ note }) => note),
    model,
    settings,
  );
  const titles = firstRelease?.topics(smallRoomTitle(room, nearest));
  for (const item of items) {
    const { note, sources } = item;
    const title = titles?.get(note.path);
    if (title)
      replies.set(item, [
        { note, sources, title, section: '', isSubject: false, deservesPage: true },
      ]);
  }

  const ask = async (batch: PlanItem[], named: Offer[]): Promise<[PlanItem, Placement[]][]> => {
    const offered = offersFor(batch, [...named, ...known], subjects, space / 4);
    // In date order, since a daily note refers to earlier ones.
    const items = [...batch].sort((a, b) =>
      compareText(sortableDate(a.note), sortableDate(b.note)),
    );
    const question = {
      room: room.name,
      language: settings.language,
      wanted,
      offered,
      items,
    };
    const reply = await model.ask({
      ...planRequest(question),
      priority: PLAN_PRIORITY + room.notes.length,
    });
    if (reply.ok) requests++;
    if (reply.ok) return [...readPlan(reply.text, question)];
    // For any other failure, code places these notes at no further cost.
    const { failure } = reply;
    const smallerHelps = failure.halve && (isTooLarge(failure) || failure.kind === 'timeout');
    if (!smallerHelps || batch.length === 1) return [];
    return (await settleAll(halves(batch).map((half) => ask(half, named)))).flat();
  };
  const namedSoFar = () =>
    [...replies.values()]
      .flat()
      .flatMap(({ title, isSubject, about, sources }): Offer[] =>
        title ? [{ title, isSubject, about, notes: pathsOf(sources) }] : [],
      );
  const batches = (list: PlanItem[]) =>
    chunkByWeight(
      list,
      space * 0.7,
      (item) => estimateTokens(item.name + item.shown) + 16,
      settings.batchSize,
    );

  const { sample, rest } = spreadSample(items.filter((item) => !replies.has(item)));
  for (const batch of batches(sample)) {
    for (const [item, own] of await ask(batch, namedSoFar())) replies.set(item, own);
  }
  // A model that could not plan the sample is not asked to plan more.
  if (settings.planning === 'all' && requests > 0) {
    const named = namedSoFar();
    const all = await settleAll(batches(rest).map((batch) => ask(batch, named)));
    for (const [item, own] of all.flat()) replies.set(item, own);
  }
  // In the order of similarity, so that related notes share a write request.
  return { planned: items.map((item) => [item, replies.get(item)]), requests };
}

/** The topics and subjects nearest to a batch, as many as fit in `tokens`. */
function offersFor(
  batch: PlanItem[],
  own: Offer[],
  subjects: KnownSubjects,
  tokens: number,
): Offer[] {
  const named = batch.flatMap(({ note, sources }) => [
    ...[subjects.ofNote(note) ?? []].flat(),
    ...subjects.namedIn(textOf(sources)),
  ]);
  const all = [...ranked(named).map(([offer]) => offer), ...own, ...subjects.all];
  // Of several with one title, a page's own says most.
  const distinct = [...groupBy(all, (offer) => titleKey(offer.title)).values()].flatMap(
    (same) => same.find((offer) => offer.headings) ?? same.slice(0, 1),
  );
  const kinds = groupBy(distinct, (offer) => offer.isSubject);
  const kept = new Set([
    ...(kinds.get(false) ?? []).slice(0, MAX_TOPICS),
    ...(kinds.get(true) ?? []).slice(0, MAX_SUBJECTS),
  ]);
  const offers = distinct.filter((offer) => kept.has(offer));
  return chunkByWeight(offers, tokens, (offer) => estimateTokens(describeOffer(offer)))[0] ?? [];
}

/** Similar items are neighbours, so every nth is a fair sample. */
function spreadSample(items: PlanItem[]): { sample: PlanItem[]; rest: PlanItem[] } {
  const step = Math.max(1, items.length / SAMPLE_SIZE);
  const sampled = (i: number) => Math.floor(i / step) !== Math.floor((i - 1) / step);
  return { sample: items.filter((_, i) => sampled(i)), rest: items.filter((_, i) => !sampled(i)) };
}
