/**
 * Asks a truth file's questions of a vault that is grouped by subject, with properties read:
 * `tsx bench/questions.ts <vault> <truth.json> <folder of replies> [other vault]`. It goes on as
 * bench/replay.ts does. The other vault's rooms stand beside the first's, and the stand-in builds them.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openWiki } from '../src';
import { estimateTokens } from '../src/llm/tokens';
import { sum } from '../src/util/lists';
import { readFolder, workshop } from '../tests/support/building';
import { judgeAnswers } from './judges';
import { replayFrom, savePages } from './recording';

const SETTINGS = { grouping: 'subjects', read: ['properties'], concurrency: 64 };
const FOOTNOTES = /^\[\^\S+\]: .*|\[\^\S+?\]/gm;

interface Truth {
  today: string;
  questions: { question: string; answer: string }[];
}

async function main([vault, truthFile, folder, other]: string[]) {
  const { today, questions }: Truth = JSON.parse(readFileSync(truthFile, 'utf8'));
  const shop = workshop(other ? readFolder(other) : {}, SETTINGS);
  if (other) await shop.build();
  for (const [path, text] of Object.entries(readFolder(vault))) shop.vault.set(path, text);
  const signal = replayFrom(folder, shop);
  await shop.build({ signal });
  if (signal.aborted) return void (process.exitCode = 1);
  savePages(join(folder, 'built'), shop);

  const asker = await openWiki(shop, shop.settings()).openAsker();
  const answers = await Promise.all(
    questions.map(({ question }) => asker.ask(question, { today, signal })),
  );
  if (signal.aborted) return void (process.exitCode = 1);
  const asked = questions.map((each, i) => ({
    ...each,
    given: answers[i].markdown.replace(FOOTNOTES, ''),
  }));
  const labels = judgeAnswers(folder, asked);
  if (!labels) return void (process.exitCode = 1);

  const costs = questions.map(({ question }) =>
    shop.calls
      .filter(({ user }) => user.endsWith(`<question>${question}</question>`))
      .map(({ system, user }) => estimateTokens(system + user)),
  );
  const failed = labels.filter(({ right, outdated }) => !right || outdated);
  for (const { n, why } of failed) console.log(`${questions[n - 1].question} ${why}`);
  console.log(`Right and complete: ${sum(labels, ({ right }) => +right)} of ${questions.length}`);
  console.log(`With an outdated value as current: ${sum(labels, ({ outdated }) => +outdated)}`);
  console.log(`Most requests: ${Math.max(...costs.map((each) => each.length))}`);
  console.log(`Most input tokens: ${Math.max(...costs.map((each) => sum(each, Number)))}`);
}

void main(process.argv.slice(2));
