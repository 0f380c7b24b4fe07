import {
  dollars,
  duration,
  type Estimate,
  formatNumber,
  type Preview,
  roomName,
  type RoomPreview,
  sum,
} from '../../../index';
import { strings } from '../strings';

const words = strings.preview;

export interface RoomChoices {
  preview: Preview;
  /** The rooms to choose from. */
  rooms: RoomPreview[];
  /** Those that are ticked at first. */
  ticked: RoomPreview[];
}

/** A row of estimates and a checkbox for each room. `onChoice` is also called once at the start. */
export function roomTable(
  parent: HTMLElement,
  { preview, rooms, ticked }: RoomChoices,
  batchApi: boolean,
  onChoice: (chosen: RoomPreview[], total: Estimate) => void,
): void {
  const columns = columnsOf(preview, batchApi && preview.total.batchCost !== undefined);
  const drawFigures = (row: HTMLElement, estimate: Estimate) => {
    for (const { name, of } of columns) {
      row.createEl('td', { text: of(estimate), attr: { 'data-label': name } });
    }
  };

  const table = parent.createEl('table');
  const head = table.createEl('thead').createEl('tr');
  const all = checkbox(head, words.allRooms);
  for (const { name } of columns) head.createEl('th', { text: name });

  const body = table.createEl('tbody');
  const rows = rooms.map((room) => {
    const row = body.createEl('tr');
    const box = checkbox(row, roomName(room.room));
    box.checked = ticked.includes(room);
    drawFigures(row, room);
    return { room, box };
  });

  const foot = table.createEl('tfoot').createEl('tr');
  const update = () => {
    const chosen = rows.filter(({ box }) => box.checked).map(({ room }) => room);
    const total = totalOf(chosen, preview);
    all.checked = chosen.length === rooms.length;
    foot.empty();
    foot.createEl('th', { text: words.total });
    drawFigures(foot, total);
    onChoice(chosen, total);
  };
  table.addEventListener('change', ({ target }) => {
    if (target === all) for (const { box } of rows) box.checked = all.checked;
    update();
  });
  update();
}

function columnsOf(preview: Preview, inBatches: boolean) {
  const { columns } = words;
  const column = (name: string, of: (estimate: Estimate) => string) => ({ name, of });
  return [
    column(columns.notes, (it) => formatNumber(it.changedNotes)),
    column(columns.requests, (it) => formatNumber(it.requests)),
    column(columns.tokens, (it) => formatNumber(it.inputTokens + it.outputTokens)),
    column(columns.time, (it) => duration(it.seconds)),
    ...(preview.total.cost === undefined
      ? []
      : [column(columns.cost, (it) => dollars((inBatches ? it.batchCost : it.cost) ?? 0))]),
  ];
}

function totalOf(rooms: RoomPreview[], { total, rooms: every }: Preview): Estimate {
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

function checkbox(row: HTMLElement, text: string): HTMLInputElement {
  const label = row.createEl('th').createEl('label');
  const box = label.createEl('input', { type: 'checkbox' });
  label.createSpan({ text });
  return box;
}
