import { type BuildOptions, type Preview, type RoomPreview, sum } from '../../index';
import type { PluginContext } from './context';
import { askToConfirm } from './dialogs/dialog';
import { chooseRooms } from './dialogs/preview';
import { ensureKey, firstRun } from './dialogs/setup';
import { buildResumably } from './resume';
import { showProgress, showSummary } from './status';
import { strings } from './strings';
import { notify, openFile } from './ui';

export interface BuildRequest {
  /** Only these rooms, whether ticked before or not. */
  rooms?: (room: string, roomDepth: number) => boolean;
  rebuild?: boolean;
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

    const alwaysAsk = request.alwaysAsk || (isFirst && preferences.settings.model !== '');
    const hideProgress = showProgress(context);
    try {
      const options = await agreeOnOptions(context, { ...request, alwaysAsk }, signal);
      if (!options) return;
      const report = await buildResumably(context, { ...options, signal });
      if (context.unloaded.aborted) return;
      showSummary(app, report);
      if (isFirst && report.index) await openFile(app, report.index);
    } finally {
      hideProgress();
    }
  });
}

async function agreeOnOptions(
  context: PluginContext,
  { rooms: isWanted, rebuild = false, alwaysAsk }: BuildRequest,
  signal: AbortSignal,
): Promise<BuildOptions | undefined> {
  const { app, wiki, preferences } = context;
  await wiki().lookUpPrice(signal);
  const preview = await wiki().preview({ rebuild, signal });
  if (signal.aborted) return undefined;
  const rooms = preview.rooms.filter(({ room }) => isWanted?.(room, preview.roomDepth) ?? true);
  if (isWanted && rooms.length === 0) return void notify(strings.build.noRoom);

  const { untickedRooms } = preferences.choices;
  const ticked = isWanted ? rooms : rooms.filter(({ room }) => !untickedRooms.includes(room));
  const requests = sum(ticked, (room) => room.requests);
  const asks =
    rooms.length > 0 &&
    (alwaysAsk || rebuild || !!preview.regroupsBy || requests > preferences.settings.previewAbove);
  // A rebuild pays again for finished pages, so there the user ticks what they want.
  const choices = { preview, rooms, rebuild, ticked: rebuild && !isWanted ? [] : ticked };
  const chosen = asks ? await chooseRooms(context, choices, signal) : ticked;
  if (!chosen) return undefined;

  const confirmRemoval = preview.vanished > 0;
  const question = strings.build.vanished(preview.vanished);
  if (confirmRemoval && !(await askToConfirm(app, question, signal))) return undefined;

  if (asks && !rebuild && !isWanted) {
    const notOffered = untickedRooms.filter((name) => !namesOf(rooms).includes(name));
    const declined = namesOf(rooms.filter((room) => !chosen.includes(room)));
    await preferences.update({ untickedRooms: [...notOffered, ...declined] });
  }
  if (!asks && requests > 0 && preferences.keyWarning) notify(preferences.keyWarning);
  if (!asks && ticked.length < rooms.length) {
    notify(strings.build.leftOut(rooms.length - ticked.length));
  }
  return { scope: scopeOf(chosen, preview), rebuild, confirmRemoval };
}

function scopeOf(chosen: RoomPreview[], preview: Preview): BuildOptions['scope'] {
  return chosen.length === preview.rooms.length ? undefined : { rooms: namesOf(chosen) };
}

function namesOf(rooms: RoomPreview[]): string[] {
  return rooms.map(({ room }) => room);
}
