import { version } from '../../../../package.json';
import { DiskFolder } from '../../node/disk';
import { fileOperation } from '../../node/errors';
import { type CommandContext, EXIT } from './context';

/** The manifest goes last: Obsidian sees a plugin only once that is there. */
const FILES = ['main.js', 'styles.css', 'manifest.json'];

export async function installCommand({ vault, io, terminal }: CommandContext): Promise<number> {
  const source = new DiskFolder(io.packageFolder);
  const files = await fileOperation('read the plugin in', source.root, () =>
    FILES.map((name) => {
      const content = source.read(name);
      if (!content) throw new Error(`${name} is missing, so run "npm run build" there`);
      return { path: `${vault.pluginFolder}/${name}`, content };
    }),
  );
  for (const { path, content } of files) {
    await fileOperation('write', path, () => vault.disk.replace(path, content));
  }

  const folder = vault.disk.locate(vault.pluginFolder);
  terminal.result({ version, folder, files: FILES }, [
    `Installed Room Wiki ${version} in ${folder}`,
    'In Obsidian, open Settings → Community plugins, reload the list and turn on Room Wiki.',
  ]);
  return EXIT.done;
}
