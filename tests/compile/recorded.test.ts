import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { check } from '../../src/check/check';
import { EXAMPLES, readFolder, workshop } from '../support/building';
import { recordedReply, recordingName } from '../support/recorded';

const FIXTURES = join(__dirname, '../fixtures');

/** Compares whole folders. Recording fails the run, so that someone reads the difference. */
function expectPages(shop, name) {
  const folder = join(FIXTURES, 'expected', name);
  const pages = shop.pages('topic', 'merged', 'overview', 'index');
  if (process.env.UPDATE_PAGES) {
    rmSync(folder, { recursive: true, force: true });
    for (const [path, text] of pages) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    throw new Error(`Recorded ${folder}. Read the difference, and run again.`);
  }
  expect(Object.fromEntries(pages)).toEqual(readFolder(folder));
}

test("a capable model's recorded replies give the expected pages", async () => {
  const shop = workshop(readFolder(EXAMPLES), { model: 'recorded', grouping: 'subjects' });
  const unrecorded: string[] = [];
  shop.reply = (call) => {
    const reply = recordedReply(join(FIXTURES, 'replies'), call);
    if (reply === undefined) unrecorded.push(recordingName(call));
    return reply ?? 401;
  };
  const { outcome } = await shop.build();
  expect(unrecorded).toEqual([]);
  expect(outcome).toBe('done');
  expect((await check(shop, shop.settings())).findings).toEqual([]);
  expectPages(shop, 'woven');
});

test('no model gives the expected merged pages', async () => {
  const shop = workshop(readFolder(EXAMPLES), { model: '' });
  await shop.build();
  expect(shop.calls).toEqual([]);
  expectPages(shop, 'merged');
});
