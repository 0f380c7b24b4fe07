import type { Host } from '../host';
import type { Settings } from '../settings';
import { readVault } from '../sources/read';
import type { Vault } from '../sources/vault';
import { mapInSlices } from '../util/scheduler';
import { Wiki } from '../wiki/wiki';

/** The read step: the notes, and our pages as far as their state lines. */
export async function openVault(
  host: Pick<Host, 'files' | 'clock'>,
  settings: Settings,
): Promise<{ vault: Vault; wiki: Wiki }> {
  const vault = await readVault(host, settings);
  await host.clock.yieldToUi();
  const wiki = new Wiki(vault, settings.wikiFolder);
  await mapInSlices(vault.pages, host.clock, (page) => wiki.add(page));
  return { vault, wiki };
}
