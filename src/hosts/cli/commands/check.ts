import { plural, roomName } from '../../../index';
import { type CommandContext, EXIT, openConfigured } from './context';

const NOTES_SHOWN = 5;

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
