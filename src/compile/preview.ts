import type { Host } from '../host';
import { cacheKey, type CacheUse, fromCache } from '../llm/cache';
import { findDestination } from '../llm/destination';
import { embeddingCost } from '../llm/embeddings';
import { firstReleaseReplies, readRecord } from '../llm/jobs/record';
import { type Model, notesIn, Postponed, type Request, type StoreAndClock } from '../llm/model';
import { costsOf, type Price } from '../llm/prices';
import { ModelProfile } from '../llm/profile';
import type { LlmSettings } from '../llm/providers';
import { estimateTokens } from '../llm/tokens';
import { dollars } from '../messages/amounts';
import { inWords, message } from '../messages/message';
import type { Estimate, Preview, RoomPreview } from '../reports';
import type { Settings } from '../settings';
import { append, settleAll, sum } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { planWork } from './assign';
import { vectorsToBuild } from './embed';
import { groupingAdvice } from './grouping';
import { PICTURE_SIZE, unreadPictures } from './pictures';
import { outlineFor } from './plan/saved-outline';
import { roomGroups } from './read/rooms';
import { takeSnapshot } from './read/snapshot';
import { hiddenByWikiFolder, removalWarnings, suspiciouslyVanished } from './read/vanished';
import { withheldNotices } from './read/withheld';
import { noticesAbout } from './report/notices';
import { addCost } from './report/report';
import { changedNotes, countKinds, roomStatus } from './report/status';
import { checkTokensAfter } from './request/check-request';
import { findWaiting } from './review/waiting';
import type { Run } from './run';
import { steer } from './steer/steer';
import { findWork } from './update/work';
import { checkSettings } from './verify/double-check';
import { writeWork } from './write/write-work';

/** A typical hosted model, for the estimate of time. */
const SECONDS_PER_REQUEST = 1;
const TOKENS_PER_SECOND = 60;

interface Size {
  input: number;
  output: number;
  /** The model that it goes to, if not the one that writes. */
  pricedBy?: { price?: Price };
  /** It is sent at once, at the full price, even where the rest goes in a batch job. */
  isNeverBatched?: boolean;
}

/**
 * What a build would do. It runs the real pipeline up to the requests and counts those that the
 * cache cannot answer. Code's own grouping stands in for the plans that the model has yet to make.
 */
export async function preview(host: Host, run: Run): Promise<Preview> {
  const { snapshot: steered, said } = await steer(
    await takeSnapshot(host, run),
    run.choices,
    host.clock,
  );
  // What waits for review is paid for.
  const { proposed: snapshot } = await findWaiting(host, steered);
  const outline = (await outlineFor(host.store, snapshot, run))?.placements;
  const [{ settings }, { rebuild, retry }] = [snapshot, run];
  const dry = settings.model
    ? await offlineModel(host, settings, { fresh: rebuild, retry })
    : undefined;
  const checker = dry && (await offlineModel(host, checkSettings(settings)));
  const checks: Size[] = [];
  const plans: Size[] = [];
  let hasPlan = Boolean(outline?.length);
  const sizes = new Map<string | undefined, Size[]>();
  const ask: Model['ask'] = async (request) => {
    hasPlan ||= request.step === 'plan';
    const cached = await dry?.cached(request);
    if (cached) return cached;
    const [path = ''] = notesIn(request);
    const room = snapshot.files.get(path)?.room;
    const size = sizeOf(request, dry?.thoughtPerToken);
    append(sizes, room, size);
    if (request.step === 'plan') plans.push(size);
    if (request.step === 'write') {
      const check = { ...checkTokensAfter(request), pricedBy: checker };
      checks.push(check);
      if (settings.doubleCheck) append(sizes, room, check);
    }
    if (request.step === 'plan') return { ok: true, text: '{"notes":[]}' };
    throw new Postponed('dry-run');
  };
  const pictures = dry ? (await unreadPictures(host.store, snapshot, run)).wanted : [];
  for (const { note } of pictures)
    append(sizes, note.room, { ...PICTURE_SIZE, isNeverBatched: true });
  const record = await readRecord(host.store);
  const paidReplies: Model['firstReleaseReplies'] = (notes) =>
    rebuild ? [] : [...firstReleaseReplies(record, notes).values()];
  const { clock, store } = host;
  await mapInSlices(roomGroups(snapshot.rooms, settings), clock, async (group) => {
    if (!dry || run.signal?.aborted) return;
    const model = {
      name: dry.name,
      budget: dry.budget,
      prepare: () => Promise.resolve(),
      ask,
      firstReleaseReplies: paidReplies,
    };
    const options = { clock, store, model, rebuild, outline };
    const work = await findWork(group, snapshot, options);
    const plan = await planWork(work, snapshot, options);
    await settleAll(writeWork(work, plan, snapshot, options).map(({ done }) => done));
  });
  const rooms = await mapInSlices(snapshot.rooms, clock, (room): RoomPreview => ({
    ...roomStatus(room, snapshot),
    ...estimate(
      sizes.get(room.name) ?? [],
      changedNotes(room, snapshot, run),
      settings,
      dry?.price,
    ),
  }));

  const vectors = await vectorsToBuild(host, snapshot);
  const vectorCost = embeddingCost(settings, vectors.inputTokens);
  const total = estimate(
    [...sizes.values()].flat(),
    sum(rooms, (room) => room.changedNotes),
    settings,
    dry?.price,
  );
  const usesProvider =
    dry !== undefined || (settings.embeddingModel !== '' && !settings.embeddingUrl);
  return {
    model: dry?.name,
    destination: usesProvider ? await findDestination(host, settings, run, run.signal) : undefined,
    rooms,
    total: vectors.requests > 0 ? withVectors(total, vectors, vectorCost) : total,
    planning: hasPlan
      ? { requests: plans.length, cost: estimate(plans, 0, settings, dry?.price).cost }
      : undefined,
    choices: inWords(said),
    doubleCheck: checker && {
      isOn: settings.doubleCheck,
      model: checker.name,
      requests: checks.length,
      cost: estimate(checks, 0, settings, checker.price).cost,
    },
    roomDepth: settings.roomDepth,
    vanished: run.confirmRemoval ? 0 : suspiciouslyVanished(snapshot),
    inWikiFolder: run.confirmRemoval ? 0 : hiddenByWikiFolder(snapshot),
    withheld: snapshot.withheld,
    skipped: inWords(snapshot.skipped),
    kinds: await countKinds(snapshot),
    notices: inWords([
      ...(run.confirmRemoval ? [] : removalWarnings(snapshot)),
      ...withheldNotices(snapshot.withheld.filter((it) => !run.including?.includes(it.reason))),
      ...(vectors.requests > 0
        ? [
            vectorCost === undefined
              ? message('vectors-unpriced', vectors)
              : message('vectors-to-build', { ...vectors, cost: dollars(vectorCost) }),
          ]
        : []),
      ...(outline?.length ? [message('outline-waits')] : []),
      ...noticesAbout(snapshot.wiki),
    ]),
    index: snapshot.wiki.index?.path,
    ...(dry && groupingAdvice(snapshot)),
  };
}

/** An unknown price of the vectors is left out of the cost, and the notice says so. */
function withVectors(
  total: Estimate,
  vectors: Pick<Estimate, 'requests' | 'inputTokens'>,
  cost: number | undefined,
): Estimate {
  const plus = (own?: number) => (total.requests === 0 ? cost : addCost(own, cost));
  return {
    ...total,
    requests: total.requests + vectors.requests,
    inputTokens: total.inputTokens + vectors.inputTokens,
    seconds: total.seconds + vectors.requests * SECONDS_PER_REQUEST,
    cost: plus(total.cost),
    batchCost: total.batchCost === undefined ? undefined : plus(total.batchCost),
  };
}

/** Thoughts are billed as output, and take as long. */
function sizeOf({ system, user, expectedTokens }: Request, thoughtPerToken = 0): Size {
  const output = Math.round(expectedTokens * (1 + thoughtPerToken));
  return { input: estimateTokens(system + user), output };
}

function estimate(sizes: Size[], changed: number, settings: Settings, price?: Price): Estimate {
  const tokens = {
    inputTokens: sum(sizes, (size) => size.input),
    outputTokens: sum(sizes, (size) => size.output),
  };
  const times = sizes.map(({ output }) => SECONDS_PER_REQUEST + output / TOKENS_PER_SECOND);
  const seconds = Math.max(
    sum(times, (time) => time) / settings.concurrency,
    times.reduce((longest, time) => Math.max(longest, time), 0),
    (sizes.length * settings.delay) / 1000,
    (sizes.length * 60) / (settings.requestsPerMinute || Infinity),
  );
  return {
    changedNotes: changed,
    requests: sizes.length,
    ...tokens,
    seconds: Math.ceil(seconds),
    ...(price && totalCosts(sizes, settings, price)),
  };
}

/** The double check may have a model, and so a price, of its own. */
function totalCosts(sizes: Size[], settings: Settings, price: Price) {
  const costs = sizes.map(({ input, output, pricedBy = { price }, isNeverBatched }) => {
    const tokens = { inputTokens: input, outputTokens: output };
    const own = pricedBy.price && costsOf(tokens, settings, pricedBy.price);
    return own && isNeverBatched ? { ...own, batchCost: own.cost } : own;
  });
  if (costs.includes(undefined)) return undefined;
  const hasJobs = costsOf({}, settings, price).batchCost !== undefined;
  return {
    cost: sum(costs, (each) => each?.cost ?? 0),
    batchCost: hasJobs ? sum(costs, (each) => each?.batchCost ?? 0) : undefined,
  };
}

/** What a preview may know of the model. It uses no network and no key, and writes nothing. */
export async function offlineModel(host: StoreAndClock, settings: LlmSettings, use: CacheUse = {}) {
  const { budget, price, thoughtPerToken } = await ModelProfile.load(host, settings);
  return {
    name: settings.model,
    budget,
    price,
    thoughtPerToken,
    cached: (request: Request) => fromCache(host, cacheKey(settings, request), request, use),
  };
}
