// Drives the plugin through random days, beside a model of what the user has kept out.
import fc from 'fast-check';
import { openSource } from '../support/obsidian/jsdom';
import { useStage } from '../support/obsidian/stage';
import { DATA, eventually, userOf } from '../support/obsidian/user';

jest.mock('obsidian', () => jest.requireActual('../support/obsidian/api'), { virtual: true });

const stage = useStage(openSource);

const FOLDERS = ['Home', 'Home/Bills', 'Work', 'Work/Staff', 'Diary'];
const KINDS = ['write', 'moveNote', 'moveFolder', 'tick', 'exclude', 'ask', 'build'] as const;
const step = fc.record({
  kind: fc.constantFrom(...KINDS, 'moveNote', 'moveFolder', 'tick', 'include', 'restart'),
  a: fc.nat(999),
  b: fc.nat(999),
  whileClosed: fc.boolean(),
});
const days = fc.sample(fc.array(step, { minLength: 24, maxLength: 24 }), {
  seed: Number(process.env.SEED ?? 15),
  numRuns: Number(process.env.RUNS ?? 8),
  unbiased: true,
});

const isWithin = (path, folder) => `${path}/`.startsWith(`${folder}/`);
const parentOf = (path) => path.slice(0, path.lastIndexOf('/'));
const pick = (list, n) => list[n % list.length];

test.each([...days.entries()])(
  'no request holds a word that is kept out: day %i',
  async (n, steps) => {
    const user = userOf(stage.driver);
    /** Each note has a word of its own, in its name, title and text. */
    let notes = new Map<string, string>();
    const keptOut = new Set<string>();
    /** The folders whose later notes are kept out too. */
    let closed: string[] = [];
    /** From a move while Obsidian is closed until the next build, a full rewrite would hide a note. */
    let isKnownByContent = false;
    let count = 0;
    const log: string[] = [];

    const folders = () => [...new Set([...notes.keys()].map(parentOf))].sort();
    const wordsIn = (place) =>
      [...notes].flatMap(([path, word]) => (isWithin(path, place) ? word : []));
    const keepOut = (place) => {
      closed.push(place);
      for (const word of wordsIn(place)) keptOut.add(word);
    };
    const letIn = (place) => {
      closed = closed.filter((it) => !isWithin(it, place) && !isWithin(place, it));
      for (const word of wordsIn(place)) keptOut.delete(word);
    };
    const settle = () => closed.forEach((it) => wordsIn(it).forEach((word) => keptOut.add(word)));

    function write(folder) {
      const word = `Quo${[...String(100 + count++)].map((digit) => 'bcdfghjklm'[digit]).join('')}ka`;
      const path = `${folder}/${word}.md`;
      notes.set(path, word);
      settle();
      return rewrite(path);
    }

    /** No line stays as it was, so that the note cannot be known by its content. */
    function rewrite(path) {
      const [word, n] = [notes.get(path), count++];
      const text = `# ${word}\n\nThe ${word} ladder is kept in bay ${n}.\n\n## ${word} care ${n}\n\nOil the ${word} hinge ${n} times.`;
      return user.call('write', { [path]: text });
    }

    /** Takes any preview as it is offered. */
    async function finish(verb, isDone) {
      await eventually(async () => {
        if ((await user.call('text', '.modal')) !== '') await stage.driver.act(verb, 'click');
        expect(await isDone()).toBe(true);
      });
    }
    const isIdle = async () => !(await user.call('commands')).includes('Cancel build');
    async function build() {
      await user.command('Build wiki');
      await finish('Build', isIdle);
      isKnownByContent = false;
    }

    async function move(from, to, whileClosed) {
      log.push(`${from} to ${to}`);
      // Only what a build has seen can be known by its content.
      if (whileClosed) await build().then(() => user.call('disable'));
      checkRequests();
      await user.call('rename', from, to);
      if (whileClosed) await user.call('enable');
      const moved = (path) => (isWithin(path, from) ? to + path.slice(from.length) : path);
      notes = new Map([...notes].map(([path, word]) => [moved(path), word]));
      closed = whileClosed ? closed.filter((it) => !isWithin(it, from)) : closed.map(moved);
      settle();
      isKnownByContent ||= whileClosed;
      if (!isKnownByContent)
        for (const path of notes.keys()) if (isWithin(path, to)) await rewrite(path);
    }

    async function inSettings(action) {
      await user.call('openSettings');
      await action();
      await user.click('Close');
    }

    const actions = {
      build,
      write: ({ a, b }) => write(pick(folders(), a) + (b % 3 === 0 ? `/Sub${b}` : '')),
      restart: () => user.call('disable').then(() => user.call('enable')),
      moveNote: ({ a, b, whileClosed }) =>
        move(pick([...notes.keys()], a), `${pick(folders(), b)}/Note ${count++}.md`, whileClosed),
      moveFolder({ a, b, whileClosed }) {
        const from = pick(folders(), a);
        const parents = folders().flatMap((it) => (isWithin(it, from) ? [] : `${it}/`));
        return move(from, `${pick(['', '', ...parents], b)}Folder ${count++}`, whileClosed);
      },
      async tick({ a }) {
        await user.command('Preview build and choose rooms');
        await eventually(async () =>
          expect((await isIdle()) || (await user.call('text', '.modal'))).toBeTruthy(),
        );
        const folder = pick(folders(), a);
        const wasTicked = await user.call('isChecked', folder).catch(() => undefined);
        log.push(`${folder} was ${wasTicked}`);
        if (wasTicked !== undefined) {
          await user.click(folder);
          (wasTicked ? keepOut : letIn)(folder);
        }
        await finish('Build', isIdle);
      },
      exclude: ({ a, b }) =>
        inSettings(async () => {
          const folder = pick(folders(), a);
          log.push(folder);
          await user.fill('Exclusions', b % 2 ? folder : `${folder}/**`);
          keepOut(folder);
        }),
      async include({ a }) {
        const entry = pick((await user.settings()).exclusions ?? [], a);
        log.push(entry);
        if (entry === undefined) return;
        await inSettings(() => user.click(`Remove ${entry}`));
        letIn(entry.replace('/**', ''));
      },
      async ask() {
        await user.command('Ask your notes');
        await user.fill('Question', 'Where is the ladder, and how is its hinge cared for?');
        await user.click('Send');
        await finish(
          'Ask',
          async () => (await user.call('text', '.room-wiki-ask .mod-cta')) === 'Send',
        );
      },
    };

    let seen = 0;
    let tested = 0;
    function checkRequests() {
      for (const { text } of stage.model.requests.slice(seen)) {
        const leaked = [...keptOut].filter((word) =>
          text.toLowerCase().includes(word.toLowerCase()),
        );
        if (leaked.length > 0)
          throw new Error(
            `Sent ${leaked} after:\n${log.join('\n')}\n${text.slice(text.lastIndexOf('"role"'))}`,
          );
        if (keptOut.size > 0 && text.includes('ladder')) tested++;
      }
      seen = stage.model.requests.length;
    }

    const model = { provider: 'custom', baseUrl: stage.model.url, model: 'stand-in' };
    const grouping = n % 2 ? 'subjects' : 'folders';
    const settings = { ...model, grouping, previewAbove: 100, exclusions: ['Diary'] };
    await user.call('write', { [DATA]: JSON.stringify(settings) });
    keepOut('Diary');
    for (const folder of [...FOLDERS, ...FOLDERS]) await write(folder);
    await user.call('enable');
    for (const each of [{ kind: 'build' }, ...steps, { kind: 'build' }]) {
      log.push(JSON.stringify(each));
      await actions[each.kind](each);
      checkRequests();
    }
    expect(tested).toBeGreaterThan(0);
  },
);
