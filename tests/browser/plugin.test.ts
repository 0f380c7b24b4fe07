import { catalogs } from '../../src/messages/catalogs';
import { building } from '../obsidian/scenarios/building';
import { languages } from '../obsidian/scenarios/languages';
import { recovering } from '../obsidian/scenarios/recovering';
import { reviewing } from '../obsidian/scenarios/reviewing';
import { settings } from '../obsidian/scenarios/settings';
import { steering } from '../obsidian/scenarios/steering';
import { updating } from '../obsidian/scenarios/updating';
import { using } from '../obsidian/scenarios/using';
import { documentOf } from '../support/documents';
import { libraries } from '../support/obsidian/bundles';
import { findChromium, launchChromium } from '../support/obsidian/chromium';
import { WIDE_TABLE, withInvention } from '../support/obsidian/conversation';
import { useStage } from '../support/obsidian/stage';
import { eventually } from '../support/obsidian/user';
import { listen } from '../support/stand-in/listen';

const runs = findChromium() !== undefined || process.env.REQUIRE_BROWSER === '1';
if (!runs) process.stderr.write('The browser suite was skipped: Chromium is not on PATH.\n');

const CORS = {
  'access-control-allow-origin': '*',
  'access-control-allow-headers': '*, authorization',
};

(runs ? describe : describe.skip)('main.js in Chromium', () => {
  let browser: Awaited<ReturnType<typeof launchChromium>>;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser?.close());
  const stage = useStage(() => browser.open());

  describe('building', () => building(stage));
  describe('using', () => using(stage));
  describe('updating', () => updating(stage));
  describe('steering', () => steering(stage));
  describe('recovering', () => recovering(stage));
  describe('reviewing', () => reviewing(stage));
  describe('settings', () => settings(stage));
  describe('languages', () => languages(stage));

  describe('requests', () => {
    const posts = () => stage.model.requests.filter(({ method }) => method === 'POST');

    /** Lets the page's own fetch reach the model. */
    function allowCors(answer = (_request, proceed) => proceed()) {
      stage.model.intercept = async (request, proceed) => {
        const reply = request.method === 'OPTIONS' ? {} : await answer(request, proceed);
        return { ...reply, headers: { ...CORS, ...reply.headers } };
      };
    }

    async function testConnection() {
      const user = await stage.launch();
      await user.call('openSettings');
      await user.fill('API key', 'sk-secret');
      await user.click('Test connection');
      return user;
    }

    test('where CORS blocks fetch, a request goes once, through Obsidian', async () => {
      await (await testConnection()).see('answered', '.room-wiki-success');
      expect(posts().map(({ headers }) => headers.origin)).toEqual([undefined]);
    });

    test('where CORS allows it, a request goes once, through fetch', async () => {
      allowCors();
      await (await testConnection()).see('answered', '.room-wiki-success');
      expect(posts().map(({ headers }) => headers.origin)).toEqual([expect.any(String)]);
    });

    test('a reply that CORS withholds is not paid for again', async () => {
      allowCors(async ({ method }, proceed) => ({
        ...(await proceed()),
        headers: method === 'POST' ? { 'access-control-allow-origin': 'null' } : {},
      }));
      await (await testConnection()).see(/\w/, '.room-wiki-error');
      expect(posts()).toHaveLength(1);
    });

    test('fetch follows no redirect', async () => {
      const elsewhere = await listen(() => ({ headers: CORS }));
      allowCors(() => ({ status: 307, headers: { location: elsewhere.origin } }));
      await (await testConnection()).see(/\w/, '.room-wiki-error').finally(elsewhere.close);
      expect(posts()).toHaveLength(1);
      expect(elsewhere.requests).toEqual([]);
    });
  });

  test('a PDF is read with real pdf.js, and a saved page with Turndown', async () => {
    await stage.driver.page.addScriptTag({ content: libraries() });
    const user = await stage.launch(
      { read: ['pdf', 'text'], model: '', firstRunDone: true },
      {
        'Club/Paper.pdf': [...documentOf('paper.pdf')],
        'Club/Locked.pdf': [...documentOf('encrypted.pdf')],
        'Club/Tides.html':
          '<nav>Home page</nav><p>High tide is at <b>six</b>.<script>run()</script>',
      },
    );
    await user.command('Build wiki');
    expect(await user.finished()).toContain('Club/Locked.pdf (unreadable): it is encrypted');
    const page = Object.values(await user.pages('merged')).find((text) => text.includes('Tides'));
    expect(page).toContain('Each gram of rind held 10⁹ cells, as Müller had predicted');
    expect(page).toContain('High tide is at **six**.');
    expect(page).not.toMatch(/Alpine Dairying|Home page|run\(\)/);
  });

  test('Live Preview hides the state, and a citation opens its note', async () => {
    const user = await stage.launchBuilt();
    const [[path, text]] = Object.entries(await user.pages('topic')).sort(
      (a, b) => a[1].length - b[1].length,
    );
    await stage.driver.page.setViewportSize({ width: 1100, height: 6000 });
    await user.call('open', path, true);
    expect(text).toContain('%% room-wiki');
    expect(await user.see('[1]', '.cm-content')).not.toMatch(/%%|\[\^/);
    const mark = stage.driver.page.locator('.room-wiki-citation a').first();
    const label = await mark.getAttribute('aria-label');
    const [, note] = new RegExp(`/([^/#|]+)[^/|]*\\|${label!.split(/ [›(]/)[0]}`).exec(text)!;
    await mark.click();
    await user.see(note, '.workspace-note > h1');
  });

  test('a build can be started by keyboard alone', async () => {
    const { page } = stage.driver;
    const user = await stage.launch();
    await user.command('Build wiki');
    await user.see('7 ticked rooms');
    for (const key of ['Tab', 'Space']) await page.keyboard.press(key);
    await user.see('6 ticked rooms');
    for (let i = 0; i < 20 && (await user.call('text', ':focus')) !== 'Build'; i++) {
      await page.keyboard.press('Tab');
    }
    await page.keyboard.press('Enter');
    await user.see('Wiki built', '.status-bar');
  });

  test('on a phone, a long conversation keeps its newest answer and the input in view', async () => {
    const { page } = stage.driver;
    await page.setViewportSize({ width: 360, height: 600 });
    const user = await stage.launchAgreed({}, { 'Cycling/Gears.md': WIDE_TABLE });
    stage.model.behave = withInvention;
    await user.command('Ask your notes');
    const questions = ['When does the rear tyre get pinch flats?', 'How is the starter fed?'];
    for (const question of [...questions, 'Which gear ratios does the cassette have?']) {
      await user.fill('Question', question);
      await user.press('Question', 'Enter');
      await user.see('Save as page', '.room-wiki-turn:last-child');
    }
    const last = page.locator('.room-wiki-turn').last();
    const isInView = (part) =>
      part.evaluate((it) => {
        const { left, top, width, height } = it.getBoundingClientRect();
        return it.contains(document.elementFromPoint(left + width / 2, top + height / 2));
      });
    expect(await isInView(page.locator('.room-wiki-question').first())).toBe(false);
    for (const part of [
      last.locator('.room-wiki-question'),
      last.getByText('Left out 1 statement'),
      page.getByLabel('Question', { exact: true }),
      page.getByText('Send', { exact: true }),
      page.locator('.room-wiki-tabs'),
    ])
      expect(await isInView(part)).toBe(true);

    await last.locator('summary').click();
    expect(await isInView(last.getByText('It costs 999 euros.'))).toBe(true);

    const scrollsSideways = (it) => it.scrollWidth > it.clientWidth;
    expect(await last.locator(':has(> table)').first().evaluate(scrollsSideways)).toBe(true);
    expect(await page.locator('.room-wiki-thread').evaluate(scrollsSideways)).toBe(false);

    await page.locator('.room-wiki-turn sup a').first().hover();
    expect(await user.call('previews')).toContainEqual(expect.stringContaining('Tyre pressures'));
  });

  test('review fits a phone, and a double click decides on one page', async () => {
    const { page } = stage.driver;
    await page.setViewportSize({ width: 360, height: 700 });
    const user = await stage.launchAgreed({ review: true, previewAbove: 1000 });
    await user.command('Build wiki');
    await user.finished();
    await user.command('Review changes');
    await user.see('1 of');
    const accept = page.getByRole('button', { name: 'Accept', exact: true });
    const place = await accept.boundingBox();
    await accept.dblclick();
    await user.see('2 of');
    expect(await accept.boundingBox()).toEqual(place);
    const widths = await page.$$eval('.modal, .room-wiki-dialog-body', (all) =>
      all.map((it) => it.scrollWidth - it.clientWidth),
    );
    expect(widths).toEqual([0, 0]);
    await page.keyboard.press('Escape');
    expect(await user.finished()).toContain('1 page accepted');
  });

  test.each(['de', 'es', 'fr', 'ja'])('in %s, no screen overflows a phone', async (language) => {
    const { page } = stage.driver;
    const words = catalogs[language];
    await page.setViewportSize({ width: 360, height: 700 });
    await stage.driver.call('setLanguage', language);
    const user = await stage.launch({ inputPrice: 1, outputPrice: 4, review: true });
    const click = (code) => user.click(words[code]);
    const fits = async (code) => {
      await user.see(words[code].replace(/\s/g, ' '));
      const boxes = '.modal, .notice, .room-wiki-dialog-body, .room-wiki-panel, .room-wiki-rooms';
      const overflowing = await page.$$eval(`${boxes}, button, td`, (all) =>
        all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.textContent),
      );
      expect([code, overflowing]).toEqual([code, []]);
    };

    await user.call('openSettings');
    await fits('field-batchFallback');
    await user.click('Close');
    await user.command(words['command-build']);
    await fits('preview-total');
    await click('outline-first');
    await fits('outline-write');
    await click('outline-write');
    await fits('show-changes');
    await user.call('dismissNotices');
    await user.command(words['command-open-panel']);
    await fits('state-review');
    await user.command(words['command-review']);
    await fits('review-hint');
    await click('review-accept');
    await click('review-accept-rest');
    await fits('state-current');
    await user.call('dismissNotices');
    await user.command(words['command-new-page']);
    await fits('new-page-words-note');
    await click('cancel');
    await user.command(words['command-remove']);
    await fits('remove-clear-note');
  });

  test('at phone width nothing overflows, and the estimates line up', async () => {
    const { page } = stage.driver;
    await page.setViewportSize({ width: 360, height: 700 });
    const overflowing = () =>
      page.$$eval('.modal, .room-wiki-dialog-body, .room-wiki-panel', (all) =>
        all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.className),
      );
    const exclusions = [`Archive/${'Correspondence'.repeat(6)}/**`];
    const user = await stage.launch({ inputPrice: 1, outputPrice: 4, exclusions });
    await user.call('openSettings');
    expect(await overflowing()).toEqual([]);
    await user.click('Close');
    await user.command('Build wiki');
    await user.see('Estimated total');
    expect(await overflowing()).toEqual([]);
    const costColumn = await page.$$eval('td[data-label=Cost]', (cells) =>
      cells.map((cell) => cell.getBoundingClientRect().left),
    );
    expect(new Set(costColumn).size).toBe(1);
    await user.click('Outline first');
    await user.see('Writing takes');
    expect(await overflowing()).toEqual([]);
    await user.click('Write pages');
    await user.finished();
    await user.command('Open side panel');
    await user.click('Diff');
    await eventually(async () => expect(await overflowing()).toEqual([]));
  });
});
