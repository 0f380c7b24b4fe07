import type { Host } from '../host';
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
  const wiki = new Wiki(vault, settings.wikiFolder);
  for (const page of vault.pages) {
    wiki.add(page);
    await host.clock.breathe();
  }
  return { vault, wiki };
}
