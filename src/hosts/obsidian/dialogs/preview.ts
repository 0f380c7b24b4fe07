import {
  costsOf,
  dollars,
  doubleCheckLine,
  type Estimate,
  type Preview,
  roomName,
  say,
  type Settings,
  shortList,
} from '../../../index';
import type { PluginContext } from '../context';
import { settingField } from '../settings/fields';
import { button } from '../ui';
import { showDialog } from './dialog';
import { newAmongAgreed, roomTable, type Row } from './room-table';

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
    rows.some((row) => row.flag === 'moved') && say('preview-moved-note'),
    purpose !== 'rebuild' && say('preview-tick-note'),
  ];

  return showDialog(app, say(`preview-${purpose}-title`), signal, (dialog) => {
    const { body, buttons, finish } = dialog;
    for (const text of preview.choices) body.createEl('p', { text, cls: 'room-wiki-choice' });
    const destination = body.createEl('p');
    // In a long list they could be out of sight, and they are ticked.
    const added = newAmongAgreed(rows).map(({ path }) => roomName(path));
    if (added.length > 0)
      body.createEl('p', { text: say('preview-new-rooms', { rooms: shortList(added) }) });
    if (purpose === 'rebuild') body.createEl('p', { text: say('preview-rebuild-note') });
    if (preferences.rooms.limitsLost) {
      body.createEl('p', { text: say('preview-limits-lost'), cls: 'room-wiki-warning' });
    }
    if (isBuild && preview.regroupsBy)
      body.createEl('p', { text: say(`preview-by-${preview.regroupsBy}`) });
    const estimates = body.createDiv({ cls: 'room-wiki-estimates' });
    const remarks = body.createDiv({ cls: 'room-wiki-muted' });
    const prices = body.createDiv({ cls: 'room-wiki-rows' });
    if (warning) body.createEl('p', { text: warning, cls: 'room-wiki-warning' });

    const start = button(buttons, say(`preview-${purpose}`), () => finish(rows), 'mod-cta');
    const planning = onOutline && preview.planning;
    const outline =
      planning &&
      button(buttons, say('outline-first'), () => {
        onOutline();
        finish(rows);
      });
    button(buttons, say('cancel'), () => finish());

    const figures = !isBuild ? 'none' : settings.batchApi ? 'batch' : 'direct';
    const onChoice = (chosen: unknown[], total: Estimate) => {
      start.disabled = purpose === 'rebuild' && chosen.length === 0;
      if (outline) outline.disabled = chosen.length === 0;
      destination.setText(
        preview.model && preview.destination
          ? say('preview-destination', {
              count: chosen.length,
              host: preview.destination,
              model: preview.model,
            })
          : say('preview-nothing-sent'),
      );
      remarks.empty();
      // The figures are those of all rooms, and of the price as it was known.
      const isWhole = chosen.length === preview.rooms.length;
      const offer = isWhole && planning?.requests ? [outlineOffer(planning)] : [];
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

function outlineOffer({ requests, cost }: Pick<Estimate, 'requests' | 'cost'>): string {
  return cost === undefined
    ? say('outline-offer-unpriced', { requests })
    : say('outline-offer', { requests, cost: dollars(cost) });
}

/** The remarks under the table. Those that do not apply are falsy. */
function remarksOn(
  preview: Preview,
  { cost, batchCost }: Estimate,
  { batchApi, spendingCap }: Settings,
) {
  const { model, notices, suggestsSubjects } = preview;
  return [
    model && cost === undefined && say('preview-no-price'),
    cost !== undefined &&
      batchCost !== undefined &&
      say('preview-both-prices', { direct: dollars(cost), batch: dollars(batchCost) }),
    model &&
      (batchApi || batchCost !== undefined) &&
      say(batchApi ? 'preview-jobs-on' : 'preview-jobs-off'),
    spendingCap > 0 && cost !== undefined && say('preview-cap', { cap: dollars(spendingCap) }),
    doubleCheckLine(preview, say('preview-how-to-double-check')),
    suggestsSubjects && say('suggest-subjects'),
    ...notices,
  ];
}
