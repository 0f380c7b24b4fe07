import type { Host } from '../host';
import { cachedReply, cacheKey } from './cache';
import type { Request } from './model';
import { Profile } from './profile';
import type { LlmSettings } from './providers';

export interface DryModel {
  name: string;
  budget: number;
  cached(request: Request): Promise<string | undefined>;
}

/** What a preview may know of the model: it uses no network and no key, and writes nothing. */
export async function dryModel(
  { store }: Pick<Host, 'store'>,
  settings: LlmSettings,
  { fresh = false } = {},
): Promise<DryModel> {
  return {
    name: settings.model,
    budget: (await Profile.load(store, settings)).budget,
    cached: async (request) =>
      fresh ? undefined : cachedReply(store, cacheKey(settings, request), request),
  };
}
