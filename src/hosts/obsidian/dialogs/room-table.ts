import {
  dollars,
  duration,
  type Estimate,
  foldersAbove,
  formatNumber,
  type Preview,
  roomName,
  type RoomPreview,
  say,
  sum,
} from '../../../index';
import { isWithin, type Tick } from '../../room-choices';
import { checkbox } from '../ui';

/** A folder or a note in the tree. */
export interface Row extends Tick {
  /** Unset for a folder that only holds other rooms, and for a part of a room. */
  room?: RoomPreview;
  /** `new`: it has not been agreed to for this host. `moved`: it was kept out under another path. */
  flag?: 'new' | 'moved';
}

export function tickedRooms(rows: Row[]): RoomPreview[] {
  return rows.flatMap(({ room, isTicked }) => (room && isTicked ? room : []));
}

/** The new rooms, unless all are: in a first preview that would say nothing. */
export function newAmongAgreed(rows: Row[]): Row[] {
  const isAnyAgreed = rows.some((row) => row.room && row.isTicked && !row.flag);
  return isAnyAgreed ? rows.filter((row) => row.flag === 'new') : [];
}

/**
 * The rooms as a tree of checkboxes, with estimates. It keeps the rows' `isTicked` up to date, and
 * calls `onChoice` after each change and once at the start.
 */
export function roomTable(
  parent: HTMLElement,
  preview: Preview,
  rows: Row[],
  figures: 'direct' | 'batch' | 'none',
  onChoice: (chosen: RoomPreview[], total: Estimate) => void,
): void {
  const inBatches = figures === 'batch' && preview.total.batchCost !== undefined;
  const columns = figures === 'none' ? [] : columnsOf(preview, inBatches);
  const drawFigures = (line: HTMLElement, estimate?: Estimate) => {
    for (const { name, of } of columns) {
      line.createEl('td', estimate && { text: of(estimate), attr: { 'data-label': name } });
    }
  };

  const table = parent.createEl('table');
  const head = table.createEl('thead').createEl('tr');
  const { box: all } = checkbox(head.createEl('th'), say('preview-all-rooms'));
  all.addEventListener('change', () => tick(rows, all.checked));
  for (const { name } of columns) head.createEl('th', { text: name });

  const body = table.createEl('tbody');
  const paths = new Set(rows.map(({ path }) => path));
  const isNew = new Set(newAmongAgreed(rows));
  const boxes = rows.map((row) => {
    const { path, flag } = row;
    const above = foldersAbove(path).filter((folder) => paths.has(folder));
    const line = body.createEl('tr');
    line.setCssProps({ '--room-wiki-depth': String(above.length) });
    const name = roomName(path.slice(above[0] ? above[0].length + 1 : 0));
    const { box, caption } = checkbox(line.createEl('th'), name);
    box.setAttribute('aria-label', roomName(path));
    if (flag && (flag === 'moved' || isNew.has(row))) {
      const attr = { 'data-state': flag };
      caption.createSpan({ text: say(`state-${flag}`), cls: 'room-wiki-badge', attr });
    }
    if (columns.length > 0 && row.room?.changedNotes === 0 && row.room.requests === 0) {
      const attr = { colspan: columns.length };
      line.createEl('td', { text: say('preview-unchanged'), cls: 'room-wiki-muted', attr });
    } else drawFigures(line, row.room);
    const beneath = () => rows.filter((it) => isWithin(it.path, path));
    box.addEventListener('change', () => tick(beneath(), box.checked, flag === 'moved'));
    return { row, box };
  });
  const foot = table.createEl('tfoot').createEl('tr');
  foot.hidden = columns.length === 0;

  /** What was kept out is only ticked by its own box. */
  function tick(changed: Row[], isTicked: boolean, mayTickMoved = false): void {
    for (const row of changed) {
      if (!isTicked || mayTickMoved || row.flag !== 'moved') row.isTicked = isTicked;
    }
    for (const { row, box } of boxes) box.checked = row.isTicked;
    all.checked = rows.every((row) => row.isTicked || row.flag === 'moved');
    const chosen = tickedRooms(rows);
    const total = totalOf(chosen, preview);
    foot.empty();
    foot.createEl('th', { text: say('preview-total') });
    drawFigures(foot, total);
    onChoice(chosen, total);
  }
  tick([], false);
}

function columnsOf(preview: Preview, inBatches: boolean) {
  const column = (name: string, of: (estimate: Estimate) => string) => ({ name, of });
  return [
    column(say('preview-column-notes'), (it) => formatNumber(it.changedNotes)),
    column(say('preview-column-requests'), (it) => formatNumber(it.requests)),
    column(say('preview-column-tokens'), (it) => formatNumber(it.inputTokens + it.outputTokens)),
    column(say('preview-column-time'), (it) => duration(it.seconds)),
    ...(preview.total.cost === undefined
      ? []
      : [
          column(say('preview-column-cost'), (it) =>
            dollars((inBatches ? it.batchCost : it.cost) ?? 0),
          ),
        ]),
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
