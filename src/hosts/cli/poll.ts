import type { Clock } from '../../index';
import { fileOperation } from '../node/errors';
import { walk } from '../node/walk';
import type { VaultFolder } from './vault';

const SHORTEST_PAUSE_MS = 500;
/** The pause grows with the vault, so that looking takes at most a fiftieth of a core. */
const PAUSE_PER_LOOK = 50;

/**
 * Yields the paths of changed notes and settings files until the signal aborts. It polls, because
 * file events go missing on network drives, in containers and when an editor replaces a file.
 */
export async function* changesIn(vault: VaultFolder, clock: Clock, signal: AbortSignal) {
  let before: Map<string, string> | undefined;
  while (!signal.aborted) {
    const start = clock.now();
    const after = await fileOperation('watch', vault.disk.root, () => stampsOf(vault));
    const pause = Math.max(SHORTEST_PAUSE_MS, (clock.now() - start) * PAUSE_PER_LOOK);
    for (const path of new Set([...after.keys(), ...(before?.keys() ?? [])])) {
      if (before && before.get(path) !== after.get(path)) yield path;
    }
    before = after;
    await clock.sleep(pause, signal);
  }
}

function stampsOf({ disk, configFolder, pluginFolder }: VaultFolder): Map<string, string> {
  const notes = walk(disk.root).files.filter(({ path }) => /\.md$/i.test(path));
  const stamps = new Map(notes.map(({ path, size, modified }) => [path, `${size} ${modified}`]));
  for (const path of [`${configFolder}/app.json`, `${pluginFolder}/data.json`]) {
    const stats = disk.inspect(path);
    if (stats) stamps.set(path, `${stats.size} ${stats.mtimeMs}`);
  }
  return stamps;
}
