import { openWiki, RoomWikiError } from '../../src/index';
import { EXAMPLES, readFolder, workshop } from '../support/building';

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 1);
const STEPS = 8;

const cases = Array.from({ length: RUNS }, (_, i) => SEED + i).flatMap((seed) =>
  ['folders', 'subjects'].map((grouping) => [grouping, seed] as const),
);

test.each(cases)(
  'choices among edits lose nothing, by %s with seed %i',
  async (grouping, seed) => {
    let state = seed * 7919;
    const pick = <T>(items: T[]): T => items[(state = (state * 48271) % 2147483647) % items.length];
    const notes = Object.entries(readFolder(EXAMPLES)).filter(([path]) =>
      /^(Daily|Projects|Cycling)\/.*\.md$/.test(path),
    );
    const shop = workshop(Object.fromEntries(notes), { grouping });
    const wiki = openWiki(shop, shop.settings());
    await shop.build();
    const remarks: string[] = [];
    const done: unknown[] = [];

    for (let step = 0; step < STEPS; step++) {
      const { pages } = await wiki.pageShapes();
      const { path: page, sections, room } = pick(pages.filter((it) => it.sections.length > 0));
      const near = pages.filter((it) => grouping === 'subjects' || it.room === room);
      const [into, heading] = [pick(near).path, pick(sections)];
      const [note] = pick(notes.filter(([path]) => shop.vault.has(path)));

      remarks.push(`My remark number ${step}.`);
      shop.edit(page, `## ${heading}\n`, `## ${heading}\n\n${remarks.at(-1)}\n`);
      const changes = {
        none: () => undefined,
        edit: () => shop.edit(note, /$/, `\n\nThe count is now ${step}00.`),
        remove: () => shop.vault.delete(note),
        pin: () =>
          shop.edit(note, /^(---\n)?/, (own) => `---\nwiki-page: Pinned\n${own ? '' : '---\n'}`),
      };
      const change = pick(Object.keys(changes));
      changes[change]();
      const choice = pick([
        { page, into },
        { page, sections: [heading], into },
        { page, sections: [heading], title: `Part ${step}` },
        { subject: pick(['Tyre', 'Granite', 'Ride', 'Chain']) },
        { page, instruction: `Be brief, take ${step}` },
      ]);
      const run = { choices: [choice], rebuild: pick([false, false, false, true]) };
      done.push({ change, note, ...run });
      await shop.build(run).catch((error) => {
        if (!(error instanceof RoomWikiError && error.code === 'usage')) throw error;
        return shop.build();
      });

      const text = shop.text();
      const { findings } = await wiki.check();
      await shop.build();
      expect({
        done,
        problems: findings.filter(({ severity }) => severity === 'problem'),
        lost: remarks.filter((remark) => !text.includes(remark)),
        merged: shop.pages('merged'),
        again: shop.calls.length,
      }).toEqual({ done, problems: [], lost: [], merged: [], again: 0 });
    }
  },
  120_000,
);
