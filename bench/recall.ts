/**
 * How often the search finds the right note: `tsx bench/recall.ts <vault> <questions.json> [settings as JSON]`.
 * The file holds `[{ "question": "…", "note": "vault/path.md" }]`. Nothing is written or sent,
 * unless the settings name an embedding model.
 */
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { openAsker } from '../src/ask/ask';
import { messageOf } from '../src/errors';
import { nodeHost } from '../src/hosts/node/host';
import { readSettings } from '../src/settings';

const questionsSchema = z.array(z.object({ question: z.string(), note: z.string() })).min(1);

async function main([vault, file, settings = '{}']: string[]): Promise<void> {
  if (!vault || !file) throw new Error('Usage: tsx bench/recall.ts <vault> <questions.json>');
  const questions = questionsSchema.parse(JSON.parse(await readFile(file, 'utf8')));
  const host = nodeHost(vault);
  for (const { note } of questions) {
    if ((await host.files.read(note)) === undefined)
      throw new Error(`The vault has no note ${note}.`);
  }
  const asker = await openAsker(host, { settings: readSettings(JSON.parse(settings)).settings });
  let slowest = 0;
  const ranks: number[] = [];
  for (const { question, note } of questions) {
    const began = performance.now();
    const hits = await asker.search(question);
    slowest = Math.max(slowest, performance.now() - began);
    ranks.push(hits.findIndex((hit) => hit.note === note));
  }
  for (const top of [1, 3, 5]) {
    const found = ranks.filter((rank) => rank >= 0 && rank < top).length;
    const share = Math.round((100 * found) / ranks.length);
    console.log(`Top ${top}: ${found} of ${ranks.length} (${share}%)`);
  }
  console.log(`Slowest search: ${Math.round(slowest)} ms`);
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
