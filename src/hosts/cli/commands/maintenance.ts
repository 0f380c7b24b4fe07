import { version } from '../../../../package.json';
import { clip, plural, roomName } from '../../../index';
import { DiskFolder } from '../../node/disk';
import { fileOperation } from '../../node/errors';
import { type CommandContext, EXIT, openConfigured } from './context';

const NOTES_SHOWN = 5;
const PASSAGE_SHOWN = 80;

export async function checkCommand(context: CommandContext): Promise<number> {
  const configured = openConfigured(context);
  const { wiki, scope } = configured;
  // A saved setting is meant for builds, and must not make a plain check send the notes.
  const doubleCheck = context.flags.doubleCheck === true;
  if (doubleCheck) configured.assertMaySend();
  const report = await wiki.check({ scope, doubleCheck, signal: context.io.signal });

  const problems = report.findings.filter(({ severity }) => severity === 'problem');
  const remarks = report.findings.filter(({ severity }) => severity === 'remark');
  const leftOut = report.leftOut.map((room) => roomName(room));
  const merged = report.mergedRooms.map((room) => roomName(room));
  context.terminal.result(report, [
    // Problems come last, where the terminal still shows them.
    ...[...remarks, ...problems].flatMap(({ severity, page, message, notes, advice }) => [
      `${severity === 'problem' ? 'Problem' : 'Remark'}${page ? ` in ${page}` : ''}: ${message}`,
      ...notes.slice(0, NOTES_SHOWN).map((note) => `  - ${note}`),
      ...(notes.length > NOTES_SHOWN ? [`  - and ${notes.length - NOTES_SHOWN} more`] : []),
      `  ${advice}`,
      '',
    ]),
    ...(leftOut.length > 0 ? [`Left out: ${leftOut.join(', ')}.`] : []),
    ...(merged.length > 0 ? [`Still merged: ${merged.join(', ')}.`] : []),
    `Found ${plural(problems.length, 'problem')} and ${plural(remarks.length, 'remark')}.`,
  ]);
  return report.ok ? EXIT.done : EXIT.failed;
}

export async function outlineCommand(context: CommandContext): Promise<number> {
  const { wiki, scope } = openConfigured(context);
  const outline = await wiki.outline({ scope });
  const lines = outline.pages.flatMap(({ path, passages }) => [
    `${path} (${plural(passages.length, 'passage')})`,
    ...passages.map(({ note, text }) => `  ${note}: ${clip(text, PASSAGE_SHOWN)}`),
  ]);
  context.terminal.result(outline, lines.length > 0 ? lines : ['No page has a passage yet.']);
  return EXIT.done;
}

export async function undoCommand(context: CommandContext): Promise<number> {
  const { flags, io, terminal } = context;
  const { wiki } = openConfigured(context);
  // A script is not asked, since it could not answer.
  if (io.ask && !flags.yes && !flags.json && (await wiki.undoTrashesAll())) {
    const answer = await io.ask(
      'The last build made the whole wiki. Move its pages to the trash? [y/N] ',
    );
    if (!/^y/i.test(answer.trim())) {
      terminal.remark('Nothing was undone.');
      return EXIT.cancelled;
    }
  }
  const report = await wiki.undo();
  const { restored, kept } = report;
  terminal.result(report, [
    restored.length + kept.length === 0
      ? 'There is nothing to undo.'
      : `Undid the last build's changes to ${plural(restored.length, 'page')}.`,
    ...kept.map((path) => `Kept ${path}, which was edited since.`),
  ]);
  return EXIT.done;
}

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
