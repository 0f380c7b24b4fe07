import { plural } from '../../../index';
import { canAsk, type CommandContext, EXIT, openConfigured } from './context';

export async function undoCommand(context: CommandContext): Promise<number> {
  const { flags, io, terminal } = context;
  const { wiki } = openConfigured(context);
  if (canAsk(context) && !flags.yes && (await wiki.undoTrashesAll())) {
    const answer = await io.ask?.(
      'The last build made the whole wiki. Move its pages to the trash? [y/N] ',
    );
    if (!/^y/i.test(answer?.trim() ?? '')) {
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
