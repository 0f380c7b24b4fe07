import { statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Run } from '../compile/report';
import { settingsSchema, type Settings } from '../compile/settings';
import { RoomWikiError } from '../errors';
import { endpointOf, PROVIDERS } from '../llm/providers';
import { pathWithin } from './disk/walk';
import { givenSettings, type Flags } from './flags';
import { savedSettings } from './saved-settings';
import type { Io } from './terminal';
import type { VaultFolder } from './vault';

/** These describe one provider's model, and mean nothing for another's. */
const OF_ONE_PROVIDER = [
  'baseUrl',
  'model',
  'contextWindow',
  'reasoningEffort',
  'inputPrice',
  'outputPrice',
];

export interface Configuration {
  run: Run;
  notices: string[];
  /** Throws unless notes may go to the model, if one is set. */
  assertMaySend(this: void): void;
}

/** Flag, then variable, then the plugin's saved settings, then default. */
export function configure(vault: VaultFolder, flags: Flags, io: Io): Configuration {
  const saved = savedSettings(vault);
  const [flagged, variables] = givenSettings(flags, io.env, {
    wikiFolder: vault.inside,
    sourceFolders: (path, origin) => existingFolder(vault, path, origin) || '.',
    exclusions: (glob) => (isAbsolute(glob) && pathWithin(vault.disk.root, glob)) || glob,
  });

  const named = flagged.provider ?? variables.provider;
  const usable = (layer: Partial<Settings>): Partial<Settings> =>
    named === undefined || (layer.provider ?? named) === named
      ? layer
      : Object.fromEntries(Object.entries(layer).filter(([key]) => !OF_ONE_PROVIDER.includes(key)));
  const { sourceFolders, exclusions, ...given } = { ...usable(variables), ...flagged };
  const settings = settingsSchema.parse({
    ...usable(saved.settings),
    ...(given.baseUrl ? { provider: 'custom' } : {}),
    ...given,
  });

  const link = vault.disk.linkOnWayTo(settings.wikiFolder);
  if (link) {
    const message = `The wiki folder must be inside the vault, but ${link} is a symbolic link.`;
    throw new RoomWikiError('usage', message);
  }

  const rooms = flags.room as string[] | undefined;
  return {
    run: {
      settings,
      apiKey: keyFor(settings, io.env),
      scope: {
        sources: sourceFolders?.includes('.') ? [] : sourceFolders,
        exclude: exclusions,
        rooms: rooms?.map((room) => existingFolder(vault, room, '--room')),
      },
      signal: io.signal,
    },
    notices: saved.notices,
    assertMaySend() {
      if (settings.model === '') return;
      if (endpointOf(settings).baseUrl === '') {
        throw new RoomWikiError('usage', 'A custom provider needs --base-url.');
      }
      if (saved.limitsLost && !flags.yes) {
        const message = `Nothing was sent, because the saved exclusions are unknown: repair or delete ${saved.path}, or pass --yes to go on without them.`;
        throw new RoomWikiError('storage', message);
      }
    },
  };
}

/** A vendor's usual variable is often set for other tools, so it goes to that vendor alone. */
function keyFor(settings: Settings, env: Io['env']): string | undefined {
  const { keyVariable } = PROVIDERS[settings.provider];
  const vendors = keyVariable && endpointOf(settings).ownAddress ? env[keyVariable] : undefined;
  return env.ROOM_WIKI_API_KEY?.trim() || vendors?.trim() || undefined;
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
  throw new RoomWikiError(
    'usage',
    `${origin} must be a folder in the vault, but "${given}" is not.`,
  );
}
