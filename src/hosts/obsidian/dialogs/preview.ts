import {
  costsOf,
  doubleCheckLine,
  type Estimate,
  type Preview,
  roomName,
  type Settings,
} from '../../../index';
import type { PluginContext } from '../context';
import { settingField } from '../settings/fields';
import { steerStrings } from '../steer-strings';
import { strings } from '../strings';
import { button } from '../ui';
import { showDialog } from './dialog';
import { newAmongAgreed, roomTable, type Row } from './room-table';

const words = strings.preview;

export type Purpose = 'build' | 'rebuild' | 'ask';

/** Shows what would be sent, and what a build would cost. Resolves with the rows as they are left. */
export function showPreview(
  context: PluginContext,
  preview: Preview,
  rows: Row[],
  purpose: Purpose,
  signal: AbortSignal,
  /** Offers to stop after planning, and is called if the user chooses that. */
  onOutline?: () => unknown,
): Promise<Row[] | undefined> {
  const { app, preferences } = context;
  const { settings } = preferences;
  const warning = preview.model && preferences.keyWarning;
  const isBuild = purpose !== 'ask';
  const ticking = [
    rows.some((row) => row.flag === 'moved') && words.movedNote,
    purpose !== 'rebuild' && words.tickNote,
  ];

  return showDialog(app, words.titles[purpose], signal, (dialog) => {
    const { body, buttons, finish } = dialog;
    for (const text of preview.choices) body.createEl('p', { text, cls: 'room-wiki-choice' });
    const destination = body.createEl('p');
    // In a long list they could be out of sight, and they are ticked.
    const added = newAmongAgreed(rows).map(({ path }) => roomName(path));
    if (added.length > 0) body.createEl('p', { text: words.newRooms(added) });
    if (purpose === 'rebuild') body.createEl('p', { text: words.rebuildNote });
    if (preferences.rooms.limitsLost) {
      body.createEl('p', { text: words.limitsLost, cls: 'room-wiki-warning' });
    }
    if (isBuild && preview.regroupsBy)
      body.createEl('p', { text: words.regroupNote(preview.regroupsBy) });
    const estimates = body.createDiv({ cls: 'room-wiki-estimates' });
    const remarks = body.createDiv({ cls: 'room-wiki-muted' });
    const prices = body.createDiv({ cls: 'room-wiki-rows' });
    if (warning) body.createEl('p', { text: warning, cls: 'room-wiki-warning' });

    const start = button(buttons, words.verbs[purpose], () => finish(rows), 'mod-cta');
    const planning = onOutline && preview.planning;
    const outline =
      planning &&
      button(buttons, steerStrings.outline.first, () => {
        onOutline();
        finish(rows);
      });
    button(buttons, strings.cancel, () => finish());

    const figures = !isBuild ? 'none' : settings.batchApi ? 'batch' : 'direct';
    const onChoice = (chosen: unknown[], total: Estimate) => {
      start.disabled = purpose === 'rebuild' && chosen.length === 0;
      if (outline) outline.disabled = chosen.length === 0;
      destination.setText(
        preview.model && preview.destination
          ? words.destination(chosen.length, preview.destination, preview.model)
          : words.nothingSent,
      );
      remarks.empty();
      // The figures are those of all rooms, and of the price as it was known.
      const isWhole = chosen.length === preview.rooms.length;
      const offer =
        isWhole && planning?.requests
          ? [steerStrings.outline.offer(planning.requests, planning.cost)]
          : [];
      for (const text of [
        ...offer,
        ...ticking,
        ...(isBuild ? remarksOn(preview, total, settings) : []),
      ]) {
        if (text && text !== warning) remarks.createEl('p', { text });
      }
    };
    roomTable(estimates, preview, rows, figures, onChoice);

    if (!isBuild || !preview.model || preview.total.cost !== undefined) return;
    const reprice = () => {
      for (const estimate of [preview.total, ...preview.rooms]) {
        Object.assign(estimate, costsOf(estimate, preferences.settings));
      }
      estimates.empty();
      roomTable(estimates, preview, rows, figures, onChoice);
    };
    settingField(context, prices, 'inputPrice', reprice);
    settingField(context, prices, 'outputPrice', reprice);
  });
}

/** The remarks under the table. Those that do not apply are falsy. */
function remarksOn(
  preview: Preview,
  { cost, batchCost }: Estimate,
  { batchApi, spendingCap }: Settings,
) {
  const { model, notices, suggestsSubjects } = preview;
  return [
    model && cost === undefined && words.noPrice,
    cost !== undefined && batchCost !== undefined && words.bothPrices(cost, batchCost),
    model && (batchApi || batchCost !== undefined) && words.batchJobs(batchApi),
    spendingCap > 0 && cost !== undefined && words.cap(spendingCap),
    doubleCheckLine(preview, words.howToDoubleCheck),
    suggestsSubjects && strings.suggestSubjects,
    ...notices,
  ];
}
