import { statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import {
  type BuildOptions,
  type Consent,
  endpointOf,
  inWords,
  keyWarning,
  parseHeaders,
  PROVIDER_IDS,
  PROVIDERS,
  RoomWikiError,
  type Settings,
  settingsSchema,
} from '../../index';
import { pathWithin } from '../node/walk';
import { FLAGS, type Flags, givenSettings, variableOf } from './flags';
import { savedFlags } from './saved-flags';
import { savedConsent, savedSettings } from './saved-settings';
import type { Io } from './terminal';
import type { VaultFolder } from './vault';

const PRICES: (keyof Settings)[] = ['inputPrice', 'outputPrice'];
/** These describe one provider's model, and mean nothing for another's. */
const OF_ONE_PROVIDER = [
  'baseUrl',
  'model',
  'contextWindow',
  'reasoningEffort',
  'embeddingModel',
  ...PRICES,
] as const;

export interface Configuration {
  settings: Settings;
  apiKey?: string;
  headers: Record<string, string>;
  scope: BuildOptions['scope'];
  consent: Consent;
  /** The saved settings that say which notes stay private could not be read. */
  limitsLost: boolean;
  /** What a person should read before anything is sent. */
  notices: string[];
  /** Throws unless notes may go to the model, if one is set. */
  assertMaySend(this: void): void;
}

/**
 * Flag, then variable, then what `init` saved, then the plugin's saved settings. The wiki itself
 * remembers some of the rest.
 */
export function configure(
  vault: VaultFolder,
  flags: Flags,
  io: Io,
  fromInit = savedFlags(vault),
): Configuration {
  const saved = savedSettings(vault);
  const given = settingsGiven(vault, flags, io);
  const { sourceFolders, exclusions } = outrank(fromInit, given);
  // These two limit a run, and are no opt-outs.
  const layers = [fromInit, given].map((own) => without(own, ['sourceFolders', 'exclusions']));
  const ranked = layers.reduce(outrank, saved.settings);
  const settings = settingsSchema.parse({ ...ranked, provider: providerOf(ranked) });

  const link = vault.disk.linkOnWayTo(settings.wikiFolder);
  if (link) {
    const message = `The wiki folder must be inside the vault, but ${link} is a symbolic link.`;
    throw new RoomWikiError('usage', message);
  }

  const apiKey = keyFor(settings, io.env);
  const warning = settings.model && inWords(keyWarning(settings, apiKey));
  const scope = {
    sources: sourceFolders?.includes('.') ? [] : sourceFolders,
    exclude: exclusions,
    rooms: flags.room?.map((room) => existingFolder(vault, room, '--room')),
  };
  return {
    settings,
    apiKey,
    headers: headersIn(io.env),
    scope,
    consent: savedConsent(vault, saved, [
      ...(scope.rooms ?? []),
      ...(given.sourceFolders ? (scope.sources ?? []) : []),
    ]),
    limitsLost: saved.limitsLost,
    notices: warning ? [...saved.notices, warning] : saved.notices,
    assertMaySend() {
      if (settings.model === '' && (settings.embeddingModel === '' || settings.embeddingUrl))
        return;
      if (endpointOf(settings).baseUrl === '') {
        throw new RoomWikiError(
          'usage',
          `${PROVIDERS[settings.provider].name || 'A custom provider'} needs --base-url.`,
        );
      }
      if (saved.limitsLost && !flags.yes) {
        const message = `Nothing was sent, because the saved exclusions are unknown: repair or delete ${saved.path}, choose the rooms again in Obsidian, or pass --yes to go on without them.`;
        throw new RoomWikiError('storage', message);
      }
    },
  };
}

/** The settings of the flags and variables. */
export function settingsGiven(vault: VaultFolder, flags: Flags, io: Io): Partial<Settings> {
  const ofVariables = (setting: keyof Settings) => io.env[variableOf(FLAGS[setting].name)];
  const variables = without(
    io.env,
    outdatedBy(flags, ofVariables).map((setting) => variableOf(FLAGS[setting].name)),
  );
  return givenSettings(flags, variables, {
    wikiFolder: vault.inside,
    sourceFolders: (path, origin) => existingFolder(vault, path, origin) || '.',
    exclusions: (glob) => (isAbsolute(glob) && pathWithin(vault.disk.root, glob)) || glob,
  });
}

/** `higher` in the place of `lower`. Exclusions add up, so that none is lifted by the way. */
export function outrank(lower: Partial<Settings>, higher: Partial<Settings>): Partial<Settings> {
  const stale = outdatedBy(higher, (setting) =>
    setting === 'provider' ? providerOf(lower) : lower[setting],
  );
  const exclusions = [...new Set([lower, higher].flatMap((own) => own.exclusions ?? []))];
  return {
    ...without(lower, higher.baseUrl ? [...stale, 'provider'] : stale),
    ...higher,
    ...(exclusions.length > 0 && { exclusions }),
  };
}

/** An address alone means a custom endpoint. That is never saved, or it would count as naming one. */
function providerOf({ provider, baseUrl }: Partial<Settings>): Settings['provider'] | undefined {
  return provider ?? (baseUrl ? 'custom' : undefined);
}

/** The settings of a lower rank that were meant for another provider or model than `chosen`. */
function outdatedBy(
  chosen: Record<string, unknown>,
  lower: (setting: keyof Settings) => unknown,
): readonly (keyof Settings)[] {
  const differs = (name: keyof Settings) =>
    chosen[name] && lower(name) && chosen[name] !== lower(name);
  if (differs('provider')) return OF_ONE_PROVIDER;
  const provider = PROVIDER_IDS.find((id) => id === lower('provider')) ?? 'custom';
  const addressOf = (given: unknown) =>
    endpointOf({ provider, baseUrl: typeof given === 'string' ? given : '' }).baseUrl;
  const [before, now] = [lower('baseUrl'), chosen.baseUrl].map(addressOf);
  return differs('model') || (chosen.baseUrl && before && before !== now) ? PRICES : [];
}

function without<T>(values: Record<string, T>, names: readonly string[]): Record<string, T> {
  return Object.fromEntries(Object.entries(values).filter(([name]) => !names.includes(name)));
}

/** A vendor's usual variable is often set for other tools, so it goes to that vendor alone. */
function keyFor(settings: Settings, env: Io['env']): string | undefined {
  const { keyVariable } = PROVIDERS[settings.provider];
  const vendors = keyVariable && endpointOf(settings).ownAddress ? env[keyVariable] : undefined;
  return env.ROOM_WIKI_API_KEY?.trim() || vendors?.trim() || undefined;
}

function headersIn(env: Io['env']): Record<string, string> {
  const headers = parseHeaders(env.ROOM_WIKI_HEADERS ?? '');
  if (headers) return headers;
  throw new RoomWikiError('usage', 'ROOM_WIKI_HEADERS must hold lines of the form "Name: value".');
}

function existingFolder(vault: VaultFolder, given: string, origin: string): string {
  const path = vault.inside(given, origin);
  // Terminals compose accents, and some file systems do not.
  const found = [path, path.normalize('NFC'), path.normalize('NFD')].find(
    (form) =>
      vault.disk.inspect(form) &&
      statSync(vault.disk.locate(form), { throwIfNoEntry: false })?.isDirectory(),
  );
  if (found !== undefined) return found;
  const message = `${origin} must be a folder in the vault, but "${given}" is not.`;
  throw new RoomWikiError('usage', message);
}
