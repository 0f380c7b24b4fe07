// Usage: npx tsx bench/responsiveness.ts [NOTES]
// Prints the longest main-thread task of the built plugin in Chromium, on a generated vault.
import type { Page } from 'playwright-core';
import { libraries } from '../tests/support/obsidian/bundles';
import { launchChromium } from '../tests/support/obsidian/chromium';
import { DATA, eventually, userOf } from '../tests/support/obsidian/user';
import { startStandIn } from '../tests/support/stand-in/server';
import { textbook } from './textbook';
import { generated } from './vaults';

const LIMIT_MS = 100;
const PATIENCE_MS = 600_000;

interface TraceEvent {
  name: string;
  tid: number;
  /** Microseconds on the wall clock, and on the thread's own. */
  dur?: number;
  tdur?: number;
  args?: { name?: string };
}

/** CPU time is given beside wall time, which grows with whatever else the machine is doing. */
async function longestTask(page: Page, work: () => Promise<unknown>) {
  const browser = page.context().browser()!;
  await browser.startTracing(page, { categories: ['toplevel', '__metadata'] });
  await work();
  const events: TraceEvent[] = JSON.parse((await browser.stopTracing()).toString()).traceEvents;
  const main = events.filter(({ args }) => args?.name === 'CrRendererMain').map(({ tid }) => tid);
  const tasks = events.filter(({ name, tid }) => name.endsWith('RunTask') && main.includes(tid));
  if (tasks.length === 0) throw new Error('The trace holds no task of the main thread.');
  const longest = (of: 'dur' | 'tdur') =>
    Math.round(tasks.reduce((most, task) => Math.max(most, task[of] ?? 0), 0) / 1000);
  return {
    'longest, CPU ms': longest('tdur'),
    'longest, wall ms': longest('dur'),
    [`over ${LIMIT_MS} CPU ms`]: tasks.filter(({ tdur = 0 }) => tdur > LIMIT_MS * 1000).length,
  };
}

async function main(count: number) {
  const { notes, questions } = generated(count);
  const [[path, text]] = notes;
  const model = await startStandIn();
  const browser = await launchChromium();
  try {
    const driver = await browser.open();
    const user = userOf(driver);
    const see = (wanted: RegExp, within: string) =>
      eventually(() => user.see(wanted, within), PATIENCE_MS);
    const build = async () => {
      await user.command('Build wiki');
      await eventually(user.finished, PATIENCE_MS);
      await user.see(/^Wiki built$/, '.status-bar');
    };
    const folders = [...new Set([...notes.keys()].map((note) => note.split('/')[0]))];
    const settings = {
      agreedRooms: { [new URL(model.url).host]: { folders, except: [] } },
      provider: 'custom',
      baseUrl: model.url,
      model: 'stand-in',
      previewAbove: 10_000,
      read: ['pdf'],
    };
    await user.call('write', { ...Object.fromEntries(notes), [DATA]: JSON.stringify(settings) });

    await driver.page.addScriptTag({ content: libraries() });
    const book = textbook(600).toString();

    const steps = {
      load: () => user.call('enable'),
      'cold build': build,
      'unchanged build': build,
      'one note edited': async () => {
        await user.call('write', { [path]: `${text}\n\nThe hinge takes 4 screws.` });
        await build();
      },
      'side panel': async () => {
        await user.command('Open side panel');
        await see(/Current/, '.room-wiki-room');
      },
      check: async () => {
        await user.command('Check wiki');
        await see(/problem/, '.room-wiki-check [role=status]');
      },
      ask: async () => {
        await user.command('Ask your notes');
        await user.fill('Question', questions[0]);
        await user.click('Send');
        await see(/New question/, '.room-wiki-ask');
      },
      'a PDF of 600 pages, read': async () => {
        await user.call('write', { [`${path}.pdf`]: book });
        await user.command('Check wiki');
        await see(/\.pdf/, '.room-wiki-check');
      },
      'a PDF of 600 pages, built': build,
    };
    const figures: Record<string, object> = {};
    for (const [name, step] of Object.entries(steps))
      figures[name] = await longestTask(driver.page, step);
    console.log(`The longest main-thread task on ${count} notes:`);
    console.table(figures);
  } finally {
    await browser.close();
    await model.close();
  }
}

void main(Number(process.argv[2] ?? 5000));
