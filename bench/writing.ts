/**
 * Measures the pages that a real model writes: `tsx bench/writing.ts <folder>`.
 *
 * Each subfolder is one kind of notes. It holds them in `vault/`, and another version's pages for
 * them in `before/built/`, as that version's `bench/replay.ts` saves them. Every request, to write
 * or to judge, is saved in `<folder>/requests/` as `*.request.txt`. Save a model's unedited answer
 * beside it as `*.reply.txt` and run again, until the figures appear.
 */
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../src/util/lists';
import { readFolder, workshop } from '../tests/support/building';
import { judgeCallouts, judgeDoubleCheck, judgeDropped, judgePairs } from './judges';
import { replayFrom, savePages } from './recording';

/** The double check is on only to collect its requests. It changes no page here. */
const SETTINGS = { concurrency: 64, roomDepth: 1, doubleCheck: true };

async function measure(folder: string, requests: string) {
  const notes = readFolder(join(folder, 'vault'));
  const shop = workshop(notes, SETTINGS);
  const signal = replayFrom(requests, shop);
  const replay = shop.reply;
  shop.reply = (call) => (call.step === 'check' ? '{"failed":[]}' : replay(call));
  const { total, rooms } = await shop.build({ signal });
  if (signal.aborted) return undefined;
  savePages(join(folder, 'built'), shop);
  const dropped = rooms.flatMap((room) => room.droppedStatements);
  for (const { text, reason } of dropped) console.log(`Dropped (${reason}): ${text}`);

  const calls = (step: string) => shop.calls.filter((call) => call.step === step);
  const writes = calls('write').map((call) => ({ user: call.user, reply: replay(call) }));
  const pages = shop.pages('topic').map(([, text]) => text);
  const before = join(folder, 'before/built');
  const judged = [
    judgeDropped(requests, writes, dropped),
    judgeCallouts(requests, pages),
    existsSync(before) ? judgePairs(requests, pages, Object.values(readFolder(before))) : {},
    judgeDoubleCheck(requests, calls('check')),
  ];
  if (judged.includes(undefined)) return undefined;
  return Object.assign(
    {
      notes: Object.keys(notes).length,
      noteLength: sum(Object.values(notes), (text) => text.length),
      replyLength: sum(writes, ({ reply }) => reply.length),
      woven: total.passages.woven,
      passages: sum(Object.values(total.passages), (count) => count),
    },
    ...judged,
  ) as Record<string, number>;
}

function figuresOf(counts: Record<string, number>[]) {
  const count = (name: string) => sum(counts, (each) => each[name] ?? 0);
  const share = (part: number, whole: number) =>
    `${whole ? ((100 * part) / whole).toFixed(1) : '-'}% (${part} of ${whole})`;
  const of = (part: string, whole: string) => share(count(part), count(whole));
  return {
    Notes: count('notes'),
    "Replies' length, of the notes' (at most 42%)": of('replyLength', 'noteLength'),
    'Passages woven in or placed (at least 97%)': of('woven', 'passages'),
    'True statements dropped (at most 1%)': share(
      count('droppedTrue'),
      count('droppedTrue') + count('keptTrue'),
    ),
    'Callout entries that repeat the page (at most 20%)': of('repeats', 'entries'),
    'Pairs in which the new page is preferred (at least 67%)': of('preferred', 'pairs'),
    'Altered statements stopped (at least 85% of 100 or more)': of('alteredStopped', 'altered'),
    'True statements stopped (at most 3%)': of('trueStopped', 'trueChecked'),
  };
}

async function main([folder]: string[]) {
  const kinds = readdirSync(folder).filter((name) => existsSync(join(folder, name, 'vault')));
  const results = await Promise.all(
    kinds.map((kind) => measure(join(folder, kind), join(folder, 'requests'))),
  );
  const counts = results.filter((result) => result !== undefined);
  if (counts.length < kinds.length) return void (process.exitCode = 1);
  for (const [name, own] of [
    ...kinds.map((kind, i) => [kind, [counts[i]]] as const),
    ['All', counts] as const,
  ]) {
    console.log(`\n${name}`);
    for (const [label, figure] of Object.entries(figuresOf([...own])))
      console.log(`  ${label}: ${figure}`);
  }
}

void main(process.argv.slice(2));
