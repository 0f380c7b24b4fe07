import { type BuildOptions, type Choice, say, sum } from '../../index';
import { isWithin } from '../room-choices';
import { chooseRooms, rowsOf, untickedInDraft } from './choose-rooms';
import { EVERY_REASON, prepareConsent } from './consent';
import type { PluginContext } from './context';
import { askToConfirm } from './dialogs/dialog';
import { agreeOnOutline } from './dialogs/outline';
import { tickedRooms } from './dialogs/room-table';
import { ensureKey, firstRun } from './dialogs/setup';
import { buildResumably } from './resume';
import { showProgress, showSummary } from './status';
import { notify, openFile } from './ui';

export interface BuildRequest {
  /** Only these rooms. If none of them is ticked, the preview offers them. */
  rooms?: (room: string, roomDepth: number) => boolean;
  rebuild?: boolean;
  retry?: boolean;
  choices?: Choice[];
  /** Shows the preview however small the build is. */
  alwaysAsk?: boolean;
}

/** A build that the user asked for: every question that it needs, then the build and its summary. */
export function buildWiki(context: PluginContext, request: BuildRequest = {}): Promise<void> {
  const { app, builder, preferences } = context;
  return builder.runNow(async (signal) => {
    const isFirst = !preferences.isSetUp;
    if (isFirst && !(await firstRun(context, signal))) return;
    if (!(await ensureKey(context, signal))) return;

    await prepareConsent(context);
    const hideProgress = showProgress(context);
    try {
      const options = await agreeOnOptions(context, request, signal);
      if (!options) return;
      const report = await buildResumably(context, { ...options, signal });
      if (context.unloaded.aborted) return;
      showSummary(context, report, () => retryFailed(context, request.rebuild));
      const { index, changes } = report;
      const isNew = changes.some(({ path, kind }) => path === index && kind === 'created');
      if (index && (isFirst || isNew)) await openFile(app, index);
    } finally {
      hideProgress();
    }
  });
}

/** Builds the rooms that failed, or the whole wiki if a build failed before it came to a room. */
export function retryFailed(context: PluginContext, rebuild?: boolean): Promise<void> {
  const { failed } = context.builder;
  if (failed.size === 0) return buildWiki(context);
  return buildWiki(context, { rooms: (room) => failed.has(room), retry: true, rebuild });
}

async function agreeOnOptions(
  context: PluginContext,
  { rooms: isWanted, rebuild = false, retry, choices, alwaysAsk }: BuildRequest,
  signal: AbortSignal,
): Promise<BuildOptions | undefined> {
  const { app, wiki, builder, preferences } = context;
  const preview = await builder.whileReading(async () => {
    await wiki().lookUpPrice(signal);
    return wiki().preview({ rebuild, retry, choices, including: EVERY_REASON, signal });
  });
  if (signal.aborted) return undefined;
  const { inWikiFolder, vanished } = preview;
  const removals = [
    inWikiFolder > 0 && {
      title: say('in-wiki-folder-title'),
      text: say('in-wiki-folder-text', {
        count: inWikiFolder,
        folder: preferences.settings.wikiFolder,
      }),
    },
    vanished > 0 && {
      title: say('vanished-title'),
      text: say('vanished-text', { count: vanished }),
    },
  ].filter((question) => question !== false);
  for (const question of removals) {
    const action = say('remove-their-text');
    if (!(await askToConfirm(app, { ...question, action }, signal))) return undefined;
  }
  const confirmRemoval = removals.length > 0;

  const offered = rowsOf(
    preview,
    preferences.rooms,
    (it) => isWanted?.(it, preview.roomDepth) ?? true,
  );
  if (isWanted && offered.length === 0) return void notify(say('no-room'));

  const ticked = tickedRooms(offered);
  const requests = sum(ticked, (room) => room.requests);
  const undecided = untickedInDraft(preferences);
  const needsChoice =
    offered.some((row) => row.flag ?? undecided.has(row.path)) || (isWanted && ticked.length === 0);
  const isLarge = rebuild || preview.regroupsBy || requests > preferences.settings.previewAbove;
  const asks = offered.length > 0 && (alwaysAsk || needsChoice || isLarge);
  // A rebuild pays again for finished pages, so there the user ticks what they want.
  const shown = offered.map((row) => ({ ...row, isTicked: row.isTicked && !rebuild }));
  const purpose = rebuild ? 'rebuild' : 'build';
  let wantsOutline = false;
  const onOutline = choices ? undefined : () => (wantsOutline = true);
  const rows = asks
    ? await chooseRooms(context, preview, shown, purpose, signal, onOutline)
    : offered;
  if (!rows) return undefined;

  if (!asks && requests > 0 && preferences.keyWarning) notify(preferences.keyWarning);

  const chosen = rebuild ? tickedRooms(rows) : rows.flatMap((row) => row.room ?? []);
  const scope = chosen.length < preview.rooms.length && { rooms: chosen.map(({ room }) => room) };
  // Only a tick that the user set for what was held back confirms it.
  const heldBack = preview.withheld.filter(({ reason }) => reason !== 'not-agreed');
  const confirmMoved = rows
    .filter((row) => row.isTicked && heldBack.some(({ path }) => isWithin(row.path, path)))
    .map(({ path }) => path);
  const options = {
    scope: scope || undefined,
    rebuild,
    retry,
    choices,
    confirmRemoval,
    confirmMoved,
  };
  return !wantsOutline || (await agreeOnOutline(context, options, signal)) ? options : undefined;
}
