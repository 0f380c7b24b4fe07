/**
 * Builds a vault by subject as it was written, and scores the wiki against a truth file:
 * `tsx bench/lived.ts <vault> <truth.json> [folder of replies]`. Without a folder the stand-in
 * answers. With one, it goes on as bench/replay.ts does, and saves the pages and a labelling task.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openWiki } from '../src';
import { isNamedByDate } from '../src/sources/note-date';
import { chunkByWeight, ranked } from '../src/util/lists';
import { readFolder, workshop } from '../tests/support/building';
import { replayFrom, savePages } from './recording';

const FIRST_NOTES = 40;
const NOTES_PER_BUILD = 8;
/** A subject's passages count on its page and on this many split off from it. */
const MOST_PARTS = 2;

interface Quote {
  note: string;
  quote: string;
}

interface Truth {
  /** The notes, in the order in which they were written. */
  order: string[];
  subjects: { name: string; passages: Quote[] }[];
  /** The last value of each history holds. */
  facts: { subject: string; what: string; history: (Quote & { value: string })[] }[];
  traps: { what: string }[];
}

/** The first notes at once, then a few at a time, and the last daily note alone. */
function buildsOf(order: string[]): string[][] {
  const last = Math.max(FIRST_NOTES, order.findLastIndex(isNamedByDate));
  const middle = chunkByWeight(order.slice(FIRST_NOTES, last), NOTES_PER_BUILD, () => 1);
  const builds = [
    order.slice(0, FIRST_NOTES),
    ...middle,
    order.slice(last, last + 1),
    order.slice(last + 1),
  ];
  return builds.filter((notes) => notes.length > 0);
}

/** Links are written out in passages, so quotes are compared by their words. */
function plain(text: string): string {
  return text
    .replace(/\[\[(?:[^\]|]*\||[^\]|]*\/)?/g, '')
    .replace(/[^\p{L}\p{N}]+/gu, '')
    .toLowerCase();
}

function scorePlacement({ subjects }: Truth, pages) {
  const homeOf = ({ note, quote }: Quote) =>
    pages.find(({ passages }) =>
      passages.some((own) => own.note === note && plain(own.text).includes(plain(quote))),
    );
  const homes = subjects.map(({ passages }) => passages.map(homeOf));
  const ownerOf = (page) =>
    ranked(homes.flatMap((own, i) => own.flatMap((home) => (home === page ? i : []))))[0]?.[0];
  const family = (page) => page.title.replace(/ \([^()]*\)$/, '');

  return subjects.map(({ name }, i) => {
    const owned = ranked(homes[i])
      .map(([page]) => page)
      .filter((page) => page && ownerOf(page) === i);
    const own = owned.filter((page) => family(page) === family(owned[0])).slice(0, 1 + MOST_PARTS);
    const countOn = (list) => list.filter((home) => own.includes(home)).length;
    const foreign = countOn(homes.filter((_, other) => other !== i).flat());
    return { name, pages: own, placed: countOn(homes[i]), of: homes[i].length, foreign };
  });
}

/** What a model that has seen nothing else needs, to judge the facts, the leads and the traps. */
function labellingTask({ facts, traps }: Truth, scores, shop): string {
  const textOf = (path) =>
    shop.vault
      .get(path)
      .replace(/^---\n[^]*?\n---\n|^%%[^]*?%%$|^\[\^\S+\]: .*|\[\^\S+?\]/gm, '')
      .trim();
  const leadOf = ([path]) => `${path}: ${textOf(path).split(/^## /m)[0].trim()}`;
  return [
    'Judge a generated wiki. Reply with JSON only: {"facts":[{"n":1,"current":true,"why":""}],"outdated":[{"where":"","text":""}],"traps":[{"n":1,"toldAsChange":false}]}',
    '"current": whether the page of the fact\'s subject gives its last value as the one that holds.',
    '"outdated": each lead or index line that gives an earlier value of a listed fact as current.',
    '"toldAsChange": whether any page tells the trap as a change of the other thing.',
    '# Facts',
    ...facts.map(
      ({ subject, what, history }, i) =>
        `${i + 1}. ${subject}, ${what}: ${history.map(({ value }) => value).join(' → ')}`,
    ),
    '# Traps',
    ...traps.map(({ what }, i) => `${i + 1}. ${what}`),
    '# Leads',
    ...shop.pages('topic').map(leadOf),
    '# Index',
    textOf(shop.pages('index')[0][0]),
    ...scores.flatMap(({ name, pages }) =>
      pages.map(({ path }) => `# Page of ${name}: ${path}\n\n${textOf(path)}`),
    ),
  ].join('\n\n');
}

async function main([vault, truthFile, folder]: string[]) {
  const truth: Truth = JSON.parse(readFileSync(truthFile, 'utf8'));
  const notes = readFolder(vault);
  const shop = workshop({}, { grouping: 'subjects', concurrency: 64 });
  const signal = folder ? replayFrom(folder, shop) : undefined;

  for (const added of buildsOf(truth.order)) {
    for (const path of added) shop.vault.set(path, notes[path]);
    const { outcome, total, rooms } = await shop.build({ signal });
    if (signal?.aborted) return void (process.exitCode = 1);
    const largest = Math.max(...shop.calls.map(({ system, user }) => system.length + user.length));
    console.log(
      `+${added.length} notes: ${outcome}, ${shop.calls.length} requests of at most ${largest} characters, ${JSON.stringify(total.passages)}`,
    );
    for (const { text, reason } of rooms.flatMap((room) => room.droppedStatements))
      console.log(`  Dropped (${reason}): ${text}`);
    const { findings } = await openWiki(shop, shop.settings()).check();
    for (const { severity, message } of findings)
      if (severity === 'problem') console.log(`  Problem: ${message}`);
  }

  const scores = scorePlacement(truth, (await openWiki(shop, shop.settings()).outline()).pages);
  const percent = (part, whole) => `${((100 * part) / whole || 0).toFixed(1)}%`;
  for (const { name, pages, placed, of, foreign } of scores) {
    const titles = pages.map(({ title }) => title).join(', ') || 'no page';
    console.log(
      `${name}: ${placed} of ${of} (${percent(placed, of)}) on ${titles}; ${foreign} of others (${percent(foreign, placed + foreign)})`,
    );
  }
  const total = (field) => scores.reduce((count, score) => count + score[field], 0);
  console.log(
    `On their subject's page: ${percent(total('placed'), total('of'))}. Of another subject: ${percent(total('foreign'), total('placed') + total('foreign'))}.`,
  );
  if (!folder) return;
  savePages(join(folder, 'built'), shop);
  writeFileSync(join(folder, 'label.txt'), labellingTask(truth, scores, shop));
}

void main(process.argv.slice(2));
