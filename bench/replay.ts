/**
 * Builds a vault from recorded replies: `tsx bench/replay.ts <vault> <folder> [settings as JSON]`.
 * Each request without a reply is saved there as `*.request.txt`. Save a model's answer beside it as
 * `*.reply.txt` and run again. Once all are answered, the pages go to `<folder>/built`.
 */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { summarize } from '../src/messages/report';
import { readFolder, workshop } from '../tests/support/building';
import { recordedReply, recordingName } from '../tests/support/recorded';

/** How long the build must ask for nothing new before it is taken to be waiting. */
const QUIET_MS = 5000;

async function main([vault, folder, settings = '{}']: string[]) {
  const shop = workshop(readFolder(vault), { concurrency: 64, ...JSON.parse(settings) });
  const waiting = new AbortController();
  let quiet: NodeJS.Timeout | undefined;
  mkdirSync(folder, { recursive: true });
  shop.reply = (call) => {
    const reply = recordedReply(folder, call);
    if (reply !== undefined) return reply;
    const path = join(folder, `${recordingName(call)}.request.txt`);
    writeFileSync(path, `=== SYSTEM ===\n${call.system}\n\n=== USER ===\n${call.user}\n`);
    console.log(`Unanswered: ${path}`);
    clearTimeout(quiet);
    quiet = setTimeout(() => waiting.abort(), QUIET_MS);
    return new Promise(() => {});
  };

  const report = await shop.build({ signal: waiting.signal });
  if (waiting.signal.aborted) return void (process.exitCode = 1);
  console.log(summarize(report).join('\n'));
  for (const { text, reason } of report.rooms.flatMap((room) => room.droppedStatements)) {
    console.log(`Dropped (${reason}): ${text}`);
  }
  rmSync(join(folder, 'built'), { recursive: true, force: true });
  for (const [path, text] of shop.pages()) {
    mkdirSync(dirname(join(folder, 'built', path)), { recursive: true });
    writeFileSync(join(folder, 'built', path), text);
  }
}

void main(process.argv.slice(2));
