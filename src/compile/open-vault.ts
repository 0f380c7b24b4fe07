import type { Host } from '../host';
import { mapInTurns } from '../notes/in-turns';
import { readVault } from '../notes/read';
import type { Vault } from '../notes/vault';
import { Wiki } from '../wiki/wiki';
import type { Settings } from './settings';

/** The read step: the notes, and our pages as far as their state lines. */
export async function openVault(
  host: Pick<Host, 'files' | 'clock'>,
  settings: Settings,
): Promise<{ vault: Vault; wiki: Wiki }> {
  const vault = await readVault(host, settings);
  await host.clock.breathe();
  const wiki = new Wiki(vault, settings.wikiFolder);
  await mapInTurns(vault.pages, host.clock, (page) => wiki.add(page));
  return { vault, wiki };
}
