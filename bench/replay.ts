/**
 * Builds a vault from recorded replies: `tsx bench/replay.ts <vault> <folder> [settings as JSON]`.
 * Each request without a reply is saved there as `*.request.txt`. Save a model's answer beside it as
 * `*.reply.txt` and run again. Once all are answered, the pages go to `<folder>/built`.
 */
import { join } from 'node:path';
import { summarize } from '../src/messages/report';
import { readFolder, workshop } from '../tests/support/building';
import { replayFrom, savePages } from './recording';

async function main([vault, folder, settings = '{}']: string[]) {
  const shop = workshop(readFolder(vault), { concurrency: 64, ...JSON.parse(settings) });
  const signal = replayFrom(folder, shop);
  const report = await shop.build({ signal });
  if (signal.aborted) return void (process.exitCode = 1);
  console.log(summarize(report).join('\n'));
  for (const { text, reason } of report.rooms.flatMap((room) => room.droppedStatements)) {
    console.log(`Dropped (${reason}): ${text}`);
  }
  savePages(join(folder, 'built'), shop);
}

void main(process.argv.slice(2));
