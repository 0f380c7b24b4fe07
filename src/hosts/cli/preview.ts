import {
  dollars,
  doubleCheckLine,
  duration,
  formatNumber,
  plural,
  roomName,
  sum,
  unreadLine,
} from '../../index';
import type { Estimate, Preview } from '../..';
import { alignColumns } from './terminal';

const SKIPPED_SHOWN = 10;

/** What `--dry-run` prints. */
export function previewLines(preview: Preview): string[] {
  const { rooms, total, vanished, inWikiFolder } = preview;
  const row = (name: string, notes: number, estimate: Estimate) => [
    name,
    ...[notes, estimate.changedNotes, estimate.requests].map(formatNumber),
    ...[estimate.inputTokens, estimate.outputTokens].map(formatNumber),
    duration(estimate.seconds),
    estimate.cost === undefined ? '' : dollars(estimate.cost),
  ];
  const heads = ['Room', 'Notes', 'Changed', 'Requests', 'Tokens in', 'Tokens out', 'Time'];
  const allNotes = sum(rooms, (room) => room.notes);
  return [
    ...preview.choices,
    ...alignColumns([
      total.cost === undefined ? heads : [...heads, 'Cost'],
      ...rooms.map((room) => row(roomName(room.room), room.notes, room)),
      row('Total', allNotes, total),
    ]),
    '',
    ...estimateLines(preview),
    ...skippedLines(preview.skipped),
    ...[unreadLine(preview.kinds, howToRead(preview))].filter(Boolean),
    ...preview.notices,
    ...(vanished + inWikiFolder > 0 ? ['Confirming that needs --yes.'] : []),
    'This was a dry run: nothing was sent or written.',
  ];
}

/** Where the notes would go, and at what price. */
export function estimateLines(preview: Preview): string[] {
  const { regroupsBy } = preview;
  const regrouping = `Grouping by ${regroupsBy} plans and writes the pages anew. Your edits stay, and "room-wiki undo" goes back.`;
  return [
    ...(regroupsBy ? [regrouping] : []),
    ...priceLines(preview),
    doubleCheckLine(preview, 'For that, pass --double-check.'),
  ].filter(Boolean);
}

function priceLines({ model, destination, total }: Preview): string[] {
  if (model === undefined) {
    return ['No model is set, so a build merges the notes and sends nothing.'];
  }
  if (total.requests === 0) return ['A build needs no request.'];
  const price =
    total.cost === undefined
      ? 'The price is unknown: set --input-price and --output-price to see it.'
      : `That costs about ${dollars(total.cost)}.`;
  return [
    `About ${plural(total.requests, 'request')} to ${model} at ${destination}, in about ${duration(total.seconds)}. ${price}`,
    ...(total.batchCost === undefined
      ? []
      : [
          `Through batch jobs (--batch-api) it costs about ${dollars(total.batchCost)}, and each round of jobs can take 24 hours.`,
        ]),
  ];
}

/** `--read` replaces the kinds that the wiki remembers, so those are named again. */
export function howToRead({ kinds }: Pick<Preview, 'kinds'>): string {
  return `To include them, pass ${kinds.map(({ kind }) => `--read ${kind}`).join(' ')}.`;
}

function skippedLines(skipped: Preview['skipped']): string[] {
  const more = skipped.length - SKIPPED_SHOWN;
  return [
    ...skipped.slice(0, SKIPPED_SHOWN).map(({ path, detail }) => `Skipped ${path}: ${detail}`),
    ...(more > 0 ? [`Skipped ${formatNumber(more)} more, which --json lists.`] : []),
  ];
}
