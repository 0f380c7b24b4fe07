import {
  type ChangedPage,
  compareText,
  formatNumber,
  inWords,
  kindOfChange,
  message,
  type Message,
  namedDestination,
  roomName,
  type RoomStatus,
  type WikiStatus,
} from '../../../index';
import { alignColumns } from '../terminal';
import { type CommandContext, EXIT, openConfigured } from './context';

const PAGES_SHOWN = 20;

/** What the plugin's panel shows. It sends and writes nothing. */
export async function statusCommand(context: CommandContext): Promise<number> {
  const { wiki, scope, settings } = openConfigured(context);
  const { status, changes, mayShow } = await wiki.activity({ scope });
  const hasPendingJobs = await wiki.hasPendingJobs();
  // A page's name can quote a note that has opted out since.
  const lastBuild = (mayShow ? changes : [])
    .map((change) => ({ path: change.path, kind: kindOfChange(change) }))
    .sort((a, b) => compareText(a.path, b.path));
  const model = settings.model || undefined;

  const lines = [
    ...table(status),
    '',
    model
      ? message('status-model', { model, host: namedDestination(settings) })
      : message('status-no-model'),
    ...(hasPendingJobs ? [message('status-jobs')] : []),
    ...listed(message('status-to-review'), status.toReview ?? []),
    ...(mayShow ? listed(message('status-last-build'), lastBuild) : [message('status-hidden')]),
  ];
  context.terminal.result({ ...status, model, hasPendingJobs, lastBuild }, inWords(lines));
  return EXIT.done;
}

function table({ rooms, withheld }: WikiStatus): (string | Message)[] {
  const stateOf = (state: RoomStatus['state'] | WikiStatus['withheld'][0]['reason']) =>
    inWords(message(`state-${state}`));
  const rows = [
    ...rooms.map(({ room, state, notes, pages, passages: { woven, verbatim, merged } }) => [
      roomName(room),
      stateOf(state),
      ...[notes, pages.length].map(formatNumber),
      `${Math.floor((100 * woven) / (woven + verbatim + merged || 1))}%`,
    ]),
    ...withheld.map(({ path, reason, notes }) => [
      roomName(path),
      stateOf(reason),
      formatNumber(notes),
    ]),
  ].sort(([a = ''], [b = '']) => a.localeCompare(b));
  if (rows.length === 0) return [message('rooms-none')];
  return alignColumns([inWords(message('status-heads')).split('\t'), ...rows]);
}

function listed(heading: Message, pages: ChangedPage[]): (string | Message)[] {
  const count = pages.length - PAGES_SHOWN;
  const lines = [
    ...pages.slice(0, PAGES_SHOWN).map(({ path, kind }) => message(`page-${kind}`, { path })),
    ...(count > 0 ? [message('status-more', { count })] : []),
  ];
  return lines.length > 0 ? [heading, ...inWords(lines).map((line) => `  ${line}`)] : [];
}
