import type { Estimate, Preview, RoomPreview } from '../../compile/report/report';
import { sum } from '../../notes/lists';
import { roomName } from '../../wiki/names';
import type { Context } from '../context';
import { button } from '../elements';
import { strings } from '../strings';
import { showDialog } from './dialog';

const words = strings.preview;

export interface Offer {
  preview: Preview;
  /** The rooms to choose from. */
  rooms: RoomPreview[];
  /** Those that are ticked at first. */
  ticked: RoomPreview[];
  rebuild: boolean;
}

/** Shows what a build would send and cost. Resolves with the rooms that stay ticked. */
export function chooseRooms(
  { app, preferences }: Context,
  { preview, rooms, ticked, rebuild }: Offer,
  signal: AbortSignal,
): Promise<RoomPreview[] | undefined> {
  const { batchApi, spendingCap } = preferences.settings;
  const inBatches = batchApi && preview.total.batchCost !== undefined;
  const chosen = new Set(ticked);
  const sum = () => sumOf([...chosen], preview);

  return showDialog(app, rebuild ? words.rebuildTitle : words.title, signal, (dialog) => {
    const { body, buttons, finish } = dialog;
    const destination = body.createEl('p');
    if (rebuild) body.createEl('p', { text: words.rebuildNote });

    const table = body.createDiv({ cls: 'room-wiki-estimates' }).createEl('table');
    const head = table.createEl('thead').createEl('tr');
    const all = checkbox(head.createEl('th'), words.allRooms, (on) =>
      rooms.forEach((room) => tick(room, on)),
    );
    const figures = columnsOf(preview, inBatches);
    for (const { name } of figures) head.createEl('th', { text: name });

    const drawFigures = (row: HTMLElement, estimate: Estimate) => {
      for (const { name, of } of figures) {
        row.createEl('td', { text: of(estimate), attr: { 'data-label': name } });
      }
    };
    const rows = table.createEl('tbody');
    const boxes = new Map<RoomPreview, HTMLInputElement>();
    for (const room of rooms) {
      const row = rows.createEl('tr');
      boxes.set(
        room,
        checkbox(row.createEl('th'), roomName(room.room), (on) => tick(room, on)),
      );
      drawFigures(row, room);
    }
    const total = table.createEl('tfoot').createEl('tr');
    const remarks = body.createDiv({ cls: 'room-wiki-muted' });
    const warning = preview.model && preferences.keyWarning;
    if (warning) body.createEl('p', { text: warning, cls: 'room-wiki-warning' });

    const start = button(
      buttons,
      rebuild ? words.rebuild : words.build,
      () => finish([...chosen]),
      'mod-cta',
    );
    button(buttons, strings.cancel, () => finish());
    table.addEventListener('change', update);
    update();

    function tick(room: RoomPreview, on: boolean): void {
      if (on) chosen.add(room);
      else chosen.delete(room);
    }

    function update(): void {
      const estimate = sum();
      for (const [room, box] of boxes) box.checked = chosen.has(room);
      all.checked = chosen.size === rooms.length;
      start.disabled = chosen.size === 0;
      destination.setText(
        preview.model && preview.destination
          ? words.destination(chosen.size, preview.destination, preview.model)
          : words.nothingSent,
      );
      total.empty();
      total.createEl('th', { text: words.total });
      drawFigures(total, estimate);

      const { cost, batchCost } = estimate;
      const sentences = [
        preview.model && cost === undefined && words.noPrice,
        cost !== undefined && batchCost !== undefined && words.bothPrices(cost, batchCost),
        preview.model && (batchApi || batchCost !== undefined) && words.batchJobs(batchApi),
        spendingCap > 0 && cost !== undefined && words.cap(spendingCap),
        ...preview.notices.filter((notice) => notice !== warning),
      ];
      remarks.empty();
      for (const text of sentences) if (text) remarks.createEl('p', { text });
    }
  });
}

function columnsOf(preview: Preview, inBatches: boolean) {
  const { columns } = words;
  const column = (name: string, of: (estimate: Estimate) => string) => ({ name, of });
  return [
    column(columns.notes, (it) => strings.number(it.changedNotes)),
    column(columns.requests, (it) => strings.number(it.requests)),
    column(columns.tokens, (it) => strings.number(it.inputTokens + it.outputTokens)),
    column(columns.time, (it) => strings.duration(it.seconds)),
    ...(preview.total.cost === undefined
      ? []
      : [column(columns.cost, (it) => strings.money((inBatches ? it.batchCost : it.cost) ?? 0))]),
  ];
}

function sumOf(rooms: RoomPreview[], { total, rooms: every }: Preview): Estimate {
  const add = (of: keyof Estimate, over = rooms) => sum(over, (room) => room[of] ?? 0);
  // Rooms run in parallel, so their times do not add up: the whole is scaled by their share.
  const share = add('seconds') / (add('seconds', every) || 1);
  return {
    changedNotes: add('changedNotes'),
    requests: add('requests'),
    inputTokens: add('inputTokens'),
    outputTokens: add('outputTokens'),
    seconds: rooms.reduce((most, room) => Math.max(most, room.seconds), total.seconds * share),
    cost: total.cost === undefined ? undefined : add('cost'),
    batchCost: total.batchCost === undefined ? undefined : add('batchCost'),
  };
}

function checkbox(parent: HTMLElement, text: string, onChange: (on: boolean) => void) {
  const label = parent.createEl('label');
  const box = label.createEl('input', { type: 'checkbox' });
  label.createSpan({ text });
  box.addEventListener('change', () => onChange(box.checked));
  return box;
}
