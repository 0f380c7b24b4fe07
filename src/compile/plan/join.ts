import * as z from 'zod/mini';
import type { Model } from '../../llm/model';
import { clusters } from '../../text/cluster';
import { centroid, NO_TERMS, similarity, vectorsOf } from '../../text/similarity';
import { parseJson } from '../../util/json';
import { distinct, groupBy, settleAll } from '../../util/lists';
import { clip, oneLine } from '../../util/strings';
import { roomName } from '../../wiki/names';
import { pathsOf } from '../../wiki/render/draft';
import { escapeForRequest } from '../request/escape';
import { JOIN_PROMPT, PLAN_PRIORITY } from '../request/prompts';
import { listOfStrings, strictObject } from '../request/schema';
import type { KnownSubjects, Offer } from './offers';
import { MAX_TITLE_LENGTH, type Placement, titleKey } from './placement';
import { describeOffer } from './plan-request';

/** Keeps a request from growing with the vault. */
const MAX_NAMES = 80;
/** How many known subjects are shown beside the new names. */
const MAX_KNOWN = 20;
const TOKENS_PER_NAME = 8;

const SCHEMA = strictObject({ renamed: listOfStrings('id', 'name') });
const entry = z.object({ id: z.string(), name: z.string() });
const reply = z.object({ renamed: z.array(z.catch(z.optional(entry), undefined)) });

/** What one room's plan calls a new subject. */
interface NewName {
  line: string;
  placements: Placement[];
}

/**
 * The join step: gives one name to each subject that plans named differently, and different names
 * to namesakes. If it fails, equal names decide.
 */
export async function joinSubjects(
  placements: Placement[],
  known: KnownSubjects,
  model: Model,
): Promise<Placement[]> {
  const knownTitles = new Set(known.all.map((offer) => titleKey(offer.title)));
  const fresh = placements.filter(
    (each) => each.isSubject && !knownTitles.has(titleKey(each.title)),
  );
  const groups = groupBy(fresh, (each) => `${titleKey(each.title)}\n${each.note.room}`);
  const names = [...groups.values()].flatMap((own): NewName[] =>
    own.slice(0, 1).map((first) => ({
      line: `${first.title} (${roomName(first.note.room, 'en')}): ${first.about ?? ''}`,
      placements: own,
    })),
  );
  if (names.length === 0 || names.length + known.all.length < 2) return placements;

  const vectors = vectorsOf([...names.map(({ line }) => line), ...known.all.map(describeOffer)]);
  const perRequest = Math.min(MAX_NAMES, model.budget / 100);
  const renames = await settleAll(
    [...clusters(vectors.slice(0, names.length), perRequest)].map((group) => {
      const centre = centroid(group.flatMap((i) => vectors[i] ?? []));
      const nearest = known.all
        .map((offer, i) => ({
          offer,
          score: similarity(centre, vectors[names.length + i] ?? NO_TERMS),
        }))
        .sort((a, b) => b.score - a.score)
        .slice(0, MAX_KNOWN);
      return askForNames(
        group.flatMap((i) => names[i] ?? []),
        nearest.map(({ offer }) => offer),
        model,
      );
    }),
  );
  const titles = new Map(renames.flat());
  return placements.map((each) => ({ ...each, title: titles.get(each) ?? each.title }));
}

async function askForNames(
  names: NewName[],
  known: Offer[],
  model: Model,
): Promise<[Placement, string][]> {
  const lines = [
    '<topics>',
    ...known.map((offer) => describeOffer({ ...offer, headings: [] })),
    '</topics>',
    ...names.map(({ line }, i) => `s${i + 1}. ${escapeForRequest(line)}`),
  ];
  const read = (text: string) => reply.safeParse(parseJson(text)).data?.renamed;
  const named = names.flatMap(({ placements }) =>
    placements.flatMap(({ sources }) => pathsOf(sources)),
  );
  const result = await model.ask({
    step: 'plan',
    system: JOIN_PROMPT,
    user: lines.join('\n'),
    schema: SCHEMA,
    expectedTokens: TOKENS_PER_NAME * names.length,
    notes: [],
    derivedFrom: distinct([...named, ...known.flatMap((offer) => offer.notes)]),
    priority: PLAN_PRIORITY,
    usable: (text) => read(text) !== undefined,
  });
  return ((result.ok && read(result.text)) || []).flatMap((each) => {
    const title = clip(oneLine(each?.name ?? ''), MAX_TITLE_LENGTH);
    const name = names[Number(each?.id.replace(/\D/g, '')) - 1];
    return title && name ? name.placements.map((own): [Placement, string] => [own, title]) : [];
  });
}
