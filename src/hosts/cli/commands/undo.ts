import { plural } from '../../../index';
import { type Context, EXIT, openConfigured } from './context';

export async function undoCommand(context: Context): Promise<number> {
  const report = await openConfigured(context).wiki.undo();
  const { restored, kept } = report;
  context.terminal.result(report, [
    restored.length + kept.length === 0
      ? 'There is nothing to undo.'
      : `Undid the last build's changes to ${plural(restored.length, 'page')}.`,
    ...kept.map((path) => `Kept ${path}, which was edited since.`),
  ]);
  return EXIT.done;
}
