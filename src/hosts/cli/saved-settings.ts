import * as z from 'zod';
import { readSettings, type Settings, withoutBom } from '../../index';
import type { VaultFolder } from './vault';

export interface SavedSettings {
  path: string;
  settings: Settings;
  notices: string[];
  /** The settings that say which notes stay private could not be read. */
  limitsLost: boolean;
}

/** The plugin's settings in this vault. A damaged field costs only itself. */
export function savedSettings({ disk, pluginFolder }: VaultFolder): SavedSettings {
  const path = `${pluginFolder}/data.json`;
  let saved: Record<string, unknown>;
  try {
    const text = withoutBom(disk.read(path)?.toString() ?? '{}');
    saved = z.record(z.string(), z.unknown()).parse(JSON.parse(text));
  } catch {
    const notice = `The saved settings in ${path} cannot be read, so the defaults apply, without any saved exclusions.`;
    return { path, settings: readSettings({}).settings, notices: [notice], limitsLost: true };
  }

  const { settings, problems } = readSettings(saved);
  const lost = (...names: (keyof Settings)[]) => problems.some(({ name }) => names.includes(name));
  const notices = problems.map(
    ({ name, message }) => `The saved setting ${name} ${message}, so its default applies.`,
  );
  if (lost('provider', 'baseUrl') && settings.model !== '') {
    // The default address may be a vendor's, where the user had chosen their own computer.
    settings.model = '';
    notices.push('The saved model is not used, because its address is unknown.');
  }
  return { path, settings, notices, limitsLost: lost('exclusions', 'sourceFolders') };
}
