import { plural, roomName } from '../../../index';
import { type Context, EXIT, openConfigured } from './context';

const NOTES_SHOWN = 5;

export async function checkCommand(context: Context): Promise<number> {
  const { wiki, scope } = openConfigured(context);
  const report = await wiki.check({ scope });

  const problems = report.findings.filter(({ severity }) => severity === 'problem');
  const remarks = report.findings.filter(({ severity }) => severity === 'remark');
  const merged = report.mergedRooms.map(roomName);
  context.terminal.result(report, [
    // Problems come last, where the terminal still shows them.
    ...[...remarks, ...problems].flatMap(({ severity, page, message, notes, advice }) => [
      `${severity === 'problem' ? 'Problem' : 'Remark'}${page ? ` in ${page}` : ''}: ${message}`,
      ...notes.slice(0, NOTES_SHOWN).map((note) => `  - ${note}`),
      ...(notes.length > NOTES_SHOWN ? [`  - and ${notes.length - NOTES_SHOWN} more`] : []),
      `  ${advice}`,
      '',
    ]),
    ...(merged.length > 0 ? [`Still merged: ${merged.join(', ')}.`] : []),
    `Found ${plural(problems.length, 'problem')} and ${plural(remarks.length, 'remark')}.`,
  ]);
  return report.ok ? EXIT.done : EXIT.failed;
}
