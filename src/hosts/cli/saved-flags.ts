import * as z from 'zod/mini';
import {
  message,
  parseJson,
  readSettings,
  RoomWikiError,
  type Settings,
  STORE_FOLDER,
  withoutBom,
} from '../../index';
import type { DiskFolder } from '../node/disk';

/** In the store, apart from the plugin's settings, which the CLI never changes. */
export const SAVED_FLAGS = 'cli.json';
export const SAVED_FLAGS_PATH = `${STORE_FOLDER}/${SAVED_FLAGS}`;

/** What `init` has saved. A damaged file is an error, since going on without it could send notes. */
export function savedFlags({ disk }: { disk: DiskFolder }): Partial<Settings> {
  const text = withoutBom(disk.readText(SAVED_FLAGS_PATH) ?? '{}');
  const saved = z.record(z.string(), z.unknown()).safeParse(parseJson(text)).data;
  const { settings, problems } = readSettings(saved);
  if (!saved || problems.length > 0)
    throw new RoomWikiError('storage', message('init-damaged', { path: SAVED_FLAGS_PATH }));
  return Object.fromEntries(Object.entries(settings).filter(([name]) => name in saved));
}
