import type { Estimate, Preview, RoomPreview, Settings } from '../../../index';
import type { PluginContext } from '../context';
import { strings } from '../strings';
import { button } from '../ui';
import { showDialog } from './dialog';
import { type RoomChoices, roomTable } from './room-table';

const words = strings.preview;

/** Shows what a build would send and cost. Resolves with the rooms that stay ticked. */
export function chooseRooms(
  { app, preferences }: PluginContext,
  choices: RoomChoices & { rebuild: boolean },
  signal: AbortSignal,
): Promise<RoomPreview[] | undefined> {
  const { settings } = preferences;
  const { preview, rebuild } = choices;
  const warning = preview.model && preferences.keyWarning;

  return showDialog(app, rebuild ? words.rebuildTitle : words.title, signal, (dialog) => {
    const { body, buttons, finish } = dialog;
    const destination = body.createEl('p');
    if (rebuild) body.createEl('p', { text: words.rebuildNote });
    if (preview.regroupsBy) body.createEl('p', { text: words.regroupNote(preview.regroupsBy) });
    const estimates = body.createDiv({ cls: 'room-wiki-estimates' });
    const remarks = body.createDiv({ cls: 'room-wiki-muted' });
    if (warning) body.createEl('p', { text: warning, cls: 'room-wiki-warning' });

    let choice: RoomPreview[];
    const verb = rebuild ? words.rebuild : words.build;
    const start = button(buttons, verb, () => finish(choice), 'mod-cta');
    button(buttons, strings.cancel, () => finish());

    roomTable(estimates, choices, settings.batchApi, (chosen, total) => {
      choice = chosen;
      start.disabled = chosen.length === 0;
      destination.setText(
        preview.model && preview.destination
          ? words.destination(chosen.length, preview.destination, preview.model)
          : words.nothingSent,
      );
      remarks.empty();
      for (const text of remarksOn(preview, total, settings)) {
        if (text && text !== warning) remarks.createEl('p', { text });
      }
    });
  });
}

/** The remarks under the table. Those that do not apply are falsy. */
function remarksOn(
  { model, notices, suggestsSubjects }: Preview,
  { cost, batchCost }: Estimate,
  { batchApi, spendingCap }: Settings,
) {
  return [
    model && cost === undefined && words.noPrice,
    cost !== undefined && batchCost !== undefined && words.bothPrices(cost, batchCost),
    model && (batchApi || batchCost !== undefined) && words.batchJobs(batchApi),
    spendingCap > 0 && cost !== undefined && words.cap(spendingCap),
    suggestsSubjects && strings.suggestSubjects,
    ...notices,
  ];
}
