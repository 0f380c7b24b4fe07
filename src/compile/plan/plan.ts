import type { Clock } from '../../host';
import type { Model } from '../../llm/model';
import { estimateTokens } from '../../llm/tokens';
import { plainLine } from '../../markdown/sanitize';
import type { Settings } from '../../settings';
import { type Note, sourcesOf } from '../../sources/note';
import { clusters } from '../../text/cluster';
import { Corpus } from '../../text/similarity';
import { chunkByWeight, halves, settleAll } from '../../util/lists';
import { collectInSlices, mapInSlices } from '../../util/scheduler';
import { notePathHash } from '../../wiki/compose/deleted-pages';
import { shortRoomName } from '../../wiki/names';
import type { StoredPage } from '../../wiki/page/page';
import { withoutStateLine } from '../../wiki/page/state-line';
import { PLAN_PROMPT } from '../request/prompts';
import { isTooLarge } from '../request/write-request';
import type { Room } from '../snapshot';
import { LONG_NOTE, type PlanItem, planItemsOf, requestLength } from './digests';
import { planRequest, readPlan } from './plan-request';
import { NOTES_PER_PAGE, type Topic, Topics, weightOf } from './topics';

/** A room of fewer notes is one page. */
const SMALL_ROOM = 8;
const SAMPLE_SIZE = 25;
/** One sample cannot show the subjects of more notes than this, so larger rooms are cut up first. */
const SHARD_SIZE = 200;
/** Keeps the prompt from growing with the room. */
const MAX_OFFERED = 30;
/** Plans go before all writing, since writing waits for them. */
const PLAN_PRIORITY = 1e9;

export interface Planning {
  room: Room;
  settings: Settings;
  clock: Clock;
  model: Model;
  /** The pages that new notes may join. */
  pages: StoredPage[];
  /** The titles of pages that the user deleted, by the hashes of their notes' paths. */
  deleted: Map<string, string>;
}

/** The plan step: a topic for each of these notes. It never fails; at worst, code does the grouping. */
export async function plan(notes: Note[], planning: Planning): Promise<Topic[]> {
  const { room, clock, pages, deleted } = planning;
  const items = (await mapInSlices(notes, clock, planItemsOf)).flat();
  const existing = pages.map(({ id, state }): Topic => ({
    title: state.title,
    pageId: id,
    items: [],
  }));
  const small =
    room.notes.length < SMALL_ROOM &&
    pages.length <= 1 &&
    notes.every((note) => requestLength(sourcesOf(note)) <= LONG_NOTE);
  if (small) return [{ title: plainLine(shortRoomName(room.name)), ...existing[0], items }];

  const texts = [...items.map((item) => item.text), ...pages.map((p) => withoutStateLine(p.text))];
  const corpus = new Corpus();
  const counts = await mapInSlices(texts, clock, (text) => corpus.add(text));
  const vectors = await mapInSlices(counts, clock, (own) => corpus.vectorOf(own));
  existing.forEach((topic, i) => (topic.vector = vectors[items.length + i]));
  const byItem = new Map(items.map((item, i) => [item, vectors[i]]));
  const topics = new Topics(existing, byItem);

  const restored = new Topics([], byItem);
  const open = items.filter((item) => {
    const title = deleted.get(notePathHash(item.path));
    return title === undefined || !restored.place(item, title);
  });
  const shards = await collectInSlices(clusters(topics.vectorsOf(open), SHARD_SIZE), clock);
  const plans = await settleAll(
    shards.map((shard) =>
      planShard(
        shard.flatMap((i) => open[i] ?? []),
        existing,
        topics,
        planning,
      ),
    ),
  );
  // Placing only now, in a fixed order, keeps the result independent of which reply came first.
  const own = plans.map(({ titles }) =>
    [...titles].map(([item, title]) => topics.place(item, title)),
  );
  await mapInSlices(plans.entries(), clock, ([i, { left }]) => {
    const planned = [...new Set(own[i])];
    const tooManyToGuess = planned.length === 0 && left.length >= SMALL_ROOM;
    topics.placeBySimilarity(left, tooManyToGuess ? [] : [...new Set([...existing, ...planned])]);
  });
  topics.absorbSmall();
  await mapInSlices(topics.fresh, clock, (topic) => topics.tidy(topic));
  return [...restored.all, ...topics.all.filter((topic) => topic.items.length > 0)];
}

/** Plans a spread sample, and then the other items in parallel against its topics. */
async function planShard(
  items: PlanItem[],
  existing: Topic[],
  topics: Topics,
  planning: Planning,
): Promise<{ titles: Map<PlanItem, string>; left: PlanItem[] }> {
  const { room, model, settings } = planning;
  const { batchSize, language, planning: mode } = settings;
  const space = model.budget - estimateTokens(PLAN_PROMPT);
  const known = topics.nearest(items, existing).map((topic) => topic.title);
  const wanted =
    Math.min(known.length, MAX_OFFERED) + Math.round(weightOf({ items }) / NOTES_PER_PAGE);
  const titles = new Map<PlanItem, string>();
  let answered = false;

  const ask = async (batch: PlanItem[], offered: string[]): Promise<[PlanItem, string][]> => {
    const question = { room: room.name, language, offered, items: batch };
    const request = planRequest({
      ...question,
      wanted: Math.max(wanted, known.length > 0 ? 1 : 2),
    });
    const reply = await model.ask({ ...request, priority: PLAN_PRIORITY + room.notes.length });
    answered ||= reply.ok;
    if (reply.ok) return [...readPlan(reply.text, batch)];
    // For any other failure, similarity places these notes at no further cost.
    const { failure } = reply;
    const smallerHelps = failure.halve && (isTooLarge(failure) || failure.kind === 'timeout');
    if (!smallerHelps || batch.length === 1) return [];
    return (await settleAll(halves(batch).map((half) => ask(half, offered)))).flat();
  };
  const offer = () => {
    const all = [...new Set([...titles.values(), ...known])];
    return (
      chunkByWeight(all, space / 4, (title) => estimateTokens(title) + 2, MAX_OFFERED)[0] ?? []
    );
  };
  const batches = (list: PlanItem[]) =>
    chunkByWeight(
      list,
      space * 0.7,
      (item) => estimateTokens(item.name + item.digest) + 16,
      batchSize,
    );

  const { sample, rest } = spreadSample(items);
  for (const batch of batches(sample)) {
    for (const [item, title] of await ask(batch, offer())) titles.set(item, title);
  }
  // A model that could not plan the sample is not asked to plan more.
  if (mode === 'all' && answered) {
    const offered = offer();
    const replies = batches(rest).map((batch) => ask(batch, offered));
    for (const [item, title] of (await settleAll(replies)).flat()) titles.set(item, title);
  }
  // Back in the order of similarity, so that related notes share a write request.
  const placed = items.filter((item) => titles.has(item));
  return {
    titles: new Map(placed.map((item) => [item, titles.get(item) ?? ''])),
    left: items.filter((item) => !titles.has(item)),
  };
}

/** Similar items are neighbours, so every nth is a fair sample. */
function spreadSample(items: PlanItem[]): { sample: PlanItem[]; rest: PlanItem[] } {
  const step = Math.max(1, items.length / SAMPLE_SIZE);
  const sampled = (i: number) => Math.floor(i / step) !== Math.floor((i - 1) / step);
  return { sample: items.filter((_, i) => sampled(i)), rest: items.filter((_, i) => !sampled(i)) };
}
