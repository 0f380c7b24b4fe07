import { regenerate } from '../../src/wiki/edits/regenerate';
import { scrubSetAside } from '../../src/wiki/edits/set-aside';
import { newPage } from '../../src/wiki/page/page';
import { plainSection } from '../../src/wiki/page/section';
import { workshop } from '../support/building';

const RYE = 'Bread/Rye.md';
const DEFINITION = /^\[\^\S+\]: \[\[Bread\/Rye.*$/m;
const emptyPage = () => newPage('w1', 'Wiki/a.md', { kind: 'topic', room: '', title: 'a' });

async function built(properties = '') {
  const shop = workshop({
    [RYE]: `${properties}Rye bread bakes for 50 minutes at 220 degrees.\n`,
    'Bread/Spelt.md': 'Spelt dough rests for 2 hours.\n',
  });
  await shop.build();
  const change = (from = '50', to = '55') => (shop.edit(RYE, from, to), shop.build());
  return { shop, path: shop.pageWith('50 minutes'), change };
}

describe('a footnote', () => {
  test.each([' I doubt this, see [[Spelt]]', ' (wrong since 2025)', ' (p. 12)', ' [2](Spelt.md)'])(
    'keeps the added words "%s"',
    async (words) => {
      const { shop, path, change } = await built();
      shop.edit(path, DEFINITION, `$&${words}`);
      await change();
      expect(shop.text()).toContain(words);
    },
  );

  test.each([
    ['2025-03-04', '[[Bread/Rye|Rye]] (2024-03-04)'],
    ['03/04/2025', '[[Bread/Rye|Rye]] (03/04/2024)'],
    ['early spring 2025', '[[Bread/Rye|Rye (early spring 2024)]]'],
  ])('follows the date %s', async (date, text) => {
    const { shop, change } = await built(`---\ndate: ${date}\n---\n`);
    await change('2025', '2024');
    expect(DEFINITION.exec(shop.text())![0].replace(/^\S+ /, '')).toBe(text);
  });

  test("is ours with its note's date in words after the link", async () => {
    const { shop, path, change } = await built('---\ndate: spring 2025\n---\n');
    shop.edit(path, ' (spring 2025)]]', ']] (spring 2025)');
    await change();
    expect(shop.vault.get(path)).toContain('|Rye (spring 2025)]]\n');
  });
});

describe('a "Set aside" callout', () => {
  const TITLE = '> [!warning] Set aside\n';

  test.each(['>\n', ''])('keeps its text once its first sentence is gone (%#)', async (gap) => {
    const { shop, path, change } = await built();
    const callout = `## To compare\n\n${TITLE}${gap}> My own oven needs seventy.`;
    shop.edit(path, /^\[\^/m, `${callout}\n\n[^`);
    await change();
    expect(shop.text()).toContain(callout);
  });

  test.each(['', '\n>\n> Old text.'])('goes with its note, though it was wrapped (%#)', (text) => {
    const page = emptyPage();
    const sentence =
      '> This cited [[Rye]] and may be outdated or\n> yours. Delete this callout once you have compared it with the page.';
    page.sections = [plainSection(`${TITLE}>\n${sentence}${text}`)];
    scrubSetAside(page, ({ target }) => target === 'Rye', String);
    expect(page.sections[0].text).toBe('');
  });
});

test('sections with the same heading are all made again, each with its own edits', () => {
  const page = emptyPage();
  const fresh = () => ['One.', 'Two.'].map((text) => plainSection(text, { heading: 'Same' }));
  regenerate(page, fresh());
  page.sections[1].text += ' Mine.';
  regenerate(page, fresh());
  expect(page.sections.map(({ text }) => text)).toEqual(['One.', 'Two. Mine.']);
});
