import { undo } from '../../../compile/manage';
import { count } from '../../../messages/amounts';
import { configured, type Context, EXIT } from './context';

export async function undoCommand(context: Context): Promise<number> {
  const report = await undo(context.host, configured(context).run.settings);
  const { restored, kept } = report;
  context.terminal.result(report, [
    restored.length + kept.length === 0
      ? 'There is nothing to undo.'
      : `Undid the last build's changes to ${count(restored.length, 'page')}.`,
    ...kept.map((path) => `Kept ${path}, which was edited since.`),
  ]);
  return EXIT.done;
}
