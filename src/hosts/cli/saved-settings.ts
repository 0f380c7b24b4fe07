import * as z from 'zod/mini';
import { type Consent, readSettings, type Settings, withoutBom } from '../../index';
import { isWithin, RoomChoices, roomChoicesSchema } from '../room-choices';
import type { VaultFolder } from './vault';

interface SavedSettings {
  path: string;
  /** What they were read from. */
  text?: string;
  settings: Settings;
  rooms: RoomChoices;
  notices: string[];
  /** The settings that say which notes stay private could not be read. */
  limitsLost: boolean;
}

/** The plugin's settings in this vault. A damaged field gets its default, and the rest are kept. */
export function savedSettings(
  { disk, pluginFolder }: VaultFolder,
  last?: SavedSettings,
): SavedSettings {
  const path = `${pluginFolder}/data.json`;
  let saved: Record<string, unknown>;
  let text: string;
  try {
    text = withoutBom(disk.readText(path) ?? '{}');
    if (text === last?.text) return last;
    saved = z.record(z.string(), z.unknown()).parse(JSON.parse(text));
  } catch {
    const notice = `The saved settings in ${path} cannot be read, so the defaults apply, without any saved exclusions.`;
    const rooms = new RoomChoices(roomChoicesSchema.parse({}));
    return {
      path,
      settings: readSettings({}).settings,
      rooms,
      notices: [notice],
      limitsLost: true,
    };
  }

  const { settings, problems } = readSettings(saved);
  const lost = (...names: (keyof Settings)[]) => problems.some(({ name }) => names.includes(name));
  const notices = problems.map(
    ({ name, message }) => `The saved setting ${name} ${message}, so its default applies.`,
  );
  if (lost('provider', 'baseUrl') && settings.model + settings.embeddingModel !== '') {
    // The default address may be a vendor's, where the user had chosen their own computer.
    settings.model = settings.embeddingModel = '';
    notices.push('The saved model is not used, because its address is unknown.');
  }
  const choices = roomChoicesSchema.parse(saved);
  const rooms = new RoomChoices({ ...choices, limitsLost: false });
  const limitsLost = choices.limitsLost || lost('exclusions', 'sourceFolders');
  return { path, text, settings, rooms, notices, limitsLost };
}

/** What is excluded or unticked in the plugin. A flag that names an unticked folder outranks that. */
export function savedConsent(vault: VaultFolder, first: SavedSettings, named: string[]): Consent {
  let saved = first;
  return {
    exclusions() {
      const now = savedSettings(vault, saved);
      if (!now.limitsLost) saved = now;
      return saved.settings.exclusions;
    },
    withholds(note) {
      const why = saved.rooms.withholds(note);
      return named.some((folder) => why && isWithin(folder, why.path)) ? undefined : why;
    },
  };
}
