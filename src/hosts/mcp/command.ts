import { version } from '../../../package.json';
import { hash, openWiki, readOnly, RoomWikiError } from '../../index';
import { type CommandContext, EXIT } from '../cli/commands/context';
import { configure } from '../cli/configure';
import { stampsOf } from '../cli/vault';
import { toolsFor, type VaultNow } from './tools';

export async function mcpCommand(context: CommandContext): Promise<number> {
  const { vault, flags, io } = context;
  const store = readOnly(context.host.store);

  const open = (): VaultNow => {
    const { settings, scope, apiKey, headers, consent, limitsLost } = configure(vault, flags, io);
    if (limitsLost) {
      throw new RoomWikiError(
        'storage',
        "Nothing is served, because the plugin's saved exclusions cannot be read.",
      );
    }
    const wiki = openWiki({ ...context.host, store, consent }, { ...settings, apiKey, headers });
    return { wiki, scope, stamp: hash(JSON.stringify([...stampsOf(vault)])) };
  };
  // A wrong flag should fail here, and not in every call.
  configure(vault, flags, io);

  const { serve } = await import('./lazy/mcp');
  await serve(toolsFor(open), version, io.signal);
  return EXIT.done;
}
