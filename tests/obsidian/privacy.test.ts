import { openSource } from '../support/obsidian/jsdom';
import { useStage } from '../support/obsidian/stage';
import { DATA, eventually, userOf } from '../support/obsidian/user';
import { listen } from '../support/stand-in/listen';

jest.mock('obsidian', () => jest.requireActual('../support/obsidian/api'), { virtual: true });

const stage = useStage(openSource);

const NOTES = {
  'Work/Plan.md': 'The warehouse moves to Leeds in the spring.',
  'Work/Staff/Rota.md': 'The night shift starts at ten on weekdays.',
  'Diary/Monday.md': 'I told nobody about the zeppelin today.',
  'Private/Bank.md': 'The spare cash is behind the harpsichord.',
};
const SECRET = /zeppelin|harpsichord|marzipan/;

const sent = () => stage.model.requests.map(({ text }) => text).join('\n');

async function launch(settings: object | null = {}, notes: object = NOTES) {
  const model = { provider: 'custom', baseUrl: stage.model.url, model: 'stand-in' };
  const saved = { ...model, exclusions: ['Private'], previewAbove: 100, ...settings };
  await stage.driver.call('write', {
    ...notes,
    ...(settings && { [DATA]: JSON.stringify(saved) }),
  });
  await stage.driver.call('enable');
  const user = userOf(stage.driver);
  return {
    ...user,
    build: () => user.command('Build wiki').then(user.finished),
    async whileClosed(action) {
      await user.call('disable');
      await action();
      await user.call('enable');
    },
    async updateAutomatically() {
      await user.call('openSettings');
      await user.click('Update automatically');
      await user.click('Close');
    },
    /** Changes a note that is agreed to, and waits for the update that follows. */
    async awaitUpdate() {
      await user.call('write', { 'Work/Plan.md': 'The warehouse moves to York in the spring.' });
      await user.call('skipTime', 60_000);
      await eventually(() => expect(sent()).toContain('York'));
      return user.finished();
    },
  };
}

/** With `Diary` unticked, `Private` excluded and the rest built. */
async function built(settings = {}, notes = NOTES) {
  const user = await launch(settings, notes);
  await user.command('Build wiki');
  await user.click('Diary');
  await user.click('Build');
  await user.finished();
  expect(sent()).toContain('Leeds');
  return user;
}

async function expectKeptOut(user) {
  expect(sent()).not.toMatch(SECRET);
  expect(Object.values(await user.pages()).join()).not.toMatch(SECRET);
}

describe('a choice follows its folder', () => {
  const MOVES = [
    ['Diary', 'Journal'],
    ['Diary', 'Work/Diary'],
    ['Private', 'Personal'],
    ['Private', 'Work/Staff/Old'],
    ['Diary/Monday.md', 'Work/Monday.md'],
    ['Private/Bank.md', 'Work/Money.md'],
  ];

  test.each(MOVES)('from %s to %s', async (from, to) => {
    const user = await built();
    await user.updateAutomatically();
    await user.call('rename', from, to);
    // Its content is no longer what the last build saw.
    const note = to.endsWith('.md') ? to : `${to}/Later.md`;
    await user.call('write', { [note]: 'All of this is about marzipan now.' });
    await user.awaitUpdate();
    await user.build();
    await expectKeptOut(user);
  });

  test.each(MOVES)(
    'from %s to %s while Obsidian is closed, until it is ticked',
    async (from, to) => {
      const user = await built();
      await user.whileClosed(() => user.call('rename', from, to));
      await user.updateAutomatically();
      expect(await user.awaitUpdate()).toContain(`have moved to ${to}.`);
      await user.command('Build wiki');
      await user.see('Was kept out');
      if (await user.call('isChecked', 'All rooms')) await user.click('All rooms');
      await user.click('All rooms');
      expect(await user.call('isChecked', to)).toBe(false);
      if (from.startsWith('Private')) await user.click('Diary');
      await user.click('Build');
      await user.finished();
      await expectKeptOut(user);

      await user.command('Preview build and choose rooms');
      await user.click(to);
      await user.click('Build');
      await user.finished();
      expect(sent()).toMatch(SECRET);
    },
  );

  test('also where a pattern excluded it, and so does an agreement', async () => {
    const user = await built({ exclusions: ['**/Private/**', 'work/staff/*'] });
    await user.call('rename', 'Private', 'Personal');
    await user.call('rename', 'Work', 'Job');
    await user.call('write', { 'Job/New.md': 'The forklift is due for its service.' });
    await user.build();
    expect((await user.settings()).exclusions).toEqual([
      '**/Private/**',
      'Job/staff/*',
      'Personal',
    ]);
    expect(sent()).toContain('forklift');
    await expectKeptOut(user);
  });
});

describe('an unticked room', () => {
  test('takes in new folders, and stays out when its parent is built by name', async () => {
    const user = await built();
    await user.command('Preview build and choose rooms');
    await user.click('Work/Staff');
    await user.click('Build');
    await user.finished();
    await user.call('write', {
      'Diary/2027/May.md': 'A whole week of marzipan.',
      'Work/Staff/Pay.md': 'They are paid in marzipan.',
      'Work/Van.md': 'The van needs new brakes.',
    });
    await user.call('openMenu', 'Work');
    await user.click('Build this room');
    expect(await user.finished()).toContain('Leaving out 1 room that you unticked: Work/Staff.');
    await user.build();
    expect(sent()).toContain('brakes');
    await expectKeptOut(user);
  });

  test('is offered, unticked, when it is built by name', async () => {
    const user = await built();
    await user.call('open', 'Diary/Monday.md');
    await user.command("Build this note's room");
    await user.see('Notes from 0 ticked rooms');
    await expectKeptOut(user);
  });

  test('is not sent with a question', async () => {
    const user = await built();
    await user.command('Ask your notes');
    await user.fill('Question', 'Who was told about the warehouse today?');
    await user.click('Send');
    await user.see('Leeds', '.room-wiki-turn');
    await expectKeptOut(user);
  });

  test('is shown as left out, by the panel and by the check', async () => {
    const user = await built();
    await user.call('restorePanel');
    await user.command('Check wiki');
    await user.see('No problems. Left out: Diary.');
    await user.click('Rooms');
    await user.see('Diary Left out 1 note');
  });
});

describe('the first sending of a room to a host is agreed to', () => {
  async function expectPreview(user) {
    const before = stage.model.calls.length;
    await user.click('Ribbon: Build wiki');
    await user.see('Before building');
    expect(stage.model.calls).toHaveLength(before);
    await user.click('Close');
    await user.idle();
  }

  async function setUp(user) {
    await user.select('Provider', 'custom');
    await user.fill('Base URL', stage.model.url);
    await user.fill('Model', 'stand-in');
  }

  test('after the set-up, or the preview, was closed', async () => {
    const user = await launch(null);
    await user.click('Ribbon: Build wiki');
    await setUp(user);
    await user.click('Close');
    await user.idle();
    await expectPreview(user);
    await expectPreview(user);
  });

  test('after merging without a model', async () => {
    const user = await launch(null);
    await user.click('Ribbon: Build wiki');
    await user.click('Merge without a model');
    await user.finished();
    await user.call('openSettings');
    await setUp(user);
    await user.click('Close');
    await expectPreview(user);
  });

  test('after a set-up in an empty vault', async () => {
    const user = await launch(null, {});
    await user.click('Ribbon: Build wiki');
    await setUp(user);
    await user.click('Choose rooms');
    await user.finished();
    await user.call('write', { 'First.md': 'A first note.' });
    await expectPreview(user);
  });

  test('after the host has changed', async () => {
    const user = await built();
    await user.call('openSettings');
    await user.fill('Base URL', stage.model.url.replace('127.0.0.1', 'localhost'));
    await user.click('Close');
    await expectPreview(user);
  });

  test('before a question', async () => {
    const user = await launch();
    await user.command('Ask your notes');
    await user.fill('Question', 'Who was told about the warehouse today?');
    await user.click('Send');
    await user.see('Before asking');
    expect(stage.model.calls).toEqual([]);
    await user.click('Diary');
    await user.click('Ask');
    await user.see('Leeds', '.room-wiki-turn');
    await expectKeptOut(user);
  });

  test('by ticking a folder above it, which is never the top of the vault', async () => {
    const user = await built({}, { ...NOTES, 'Top.md': 'A note at the top.' } as any);
    await user.updateAutomatically();
    await user.call('write', {
      'Work/2027/Goals.md': 'The forklift is to be replaced.',
      'Health/Diet.md': 'No more marzipan.',
    });
    expect(await user.awaitUpdate()).toContain('Waiting until you agree to send 1 room: Health.');
    expect(sent()).toContain('forklift');
    await expectKeptOut(user);
    await user.command('Open side panel');
    await user.see('Health Waiting');
    await user.command('Build wiki');
    await user.see('Not agreed to before: Health.');
  });

  test.each(['Wiki', 'Work/Wiki'])("for the user's own file in the old %s", async (wikiFolder) => {
    const user = await built({ wikiFolder });
    await user.call('write', { [`${wikiFolder}/Mine.md`]: 'My own list of marzipan.' });
    await user.call('openSettings');
    await user.fill('Wiki folder', 'Pages');
    await user.click('Close');
    await expectPreview(user);
    await expectKeptOut(user);
  });

  test("by the first release's ticks, where a model wrote pages at the saved host", async () => {
    const user = await built();
    const { provider, baseUrl, model, exclusions } = await user.settings();
    const old = { provider, baseUrl, model, exclusions, untickedRooms: ['Diary', 'Work'] };
    await user.whileClosed(() =>
      user.call('write', {
        [DATA]: JSON.stringify(old),
        'Work/Plan.md': 'The plan is now marzipan.',
        'Work/Staff/Rota.md': 'The night shift starts at eleven on weekdays.',
      }),
    );
    await user.build();
    expect(sent()).toContain('eleven');
    await expectKeptOut(user);
    await user.call('write', { 'Health/Diet.md': 'No more marzipan.' });
    await expectPreview(user);
  });
});

describe('the settings', () => {
  test('save an exclusion that is picked or only typed, and say what it matches', async () => {
    const user = await launch({ exclusions: [] });
    await user.call('openSettings');
    await user.fill('Exclusions', 'wor');
    await user.click('Work');
    await user.see('Work 2 notes');
    await user.fill('Exclusions', 'Privat');
    await user.press('Exclusions', 'Enter');
    await user.see('matches no note', '.room-wiki-warning');
    await user.fill('Exclusions', 'Diary/**');
    await user.click('Close');
    expect((await user.settings()).exclusions).toEqual(['Work', 'Privat', 'Diary/**']);
  });

  test('hold for a build that is running', async () => {
    const user = await launch(
      { exclusions: [], concurrency: 1 },
      {
        ...NOTES,
        'Work/Long.md': 'The largest room goes first, and it is this one.\n\n'.repeat(9),
      },
    );
    await user.command('Build wiki');
    await user.click('Diary');
    stage.model.behave = () => {
      stage.model.behave = undefined;
      const exclude = async () => {
        await user.call('openSettings');
        await user.fill('Exclusions', 'Private');
        await user.click('Close');
      };
      void exclude();
      return { delay: 300 };
    };
    await user.click('Build');
    await user.finished();
    expect(sent()).toContain('night shift');
    await expectKeptOut(user);
  });

  test('are copied if they are damaged, and nothing is ticked until the user does so', async () => {
    const user = await built();
    const damaged = JSON.stringify(await user.settings()).slice(0, -9);
    await user.whileClosed(() => user.call('write', { [DATA]: damaged }));
    const [, copy] = /kept as (\S+json)\./.exec(await user.see('could not be read', '.notice'))!;

    await user.click('Ribbon: Build wiki');
    await user.select('Provider', 'custom');
    await user.fill('Base URL', stage.model.url);
    await user.fill('Model', 'stand-in');
    await user.click('Choose rooms');
    await user.see(/Notes from 0 ticked rooms.*exclusions and ticks were lost/);
    await user.click('Work');
    await user.click('Build');
    await user.finished();
    await user.build();
    expect((await user.call('files'))[copy]).toBe(damaged);
    await expectKeptOut(user);
  });

  test('do not go on from a base URL that is not in force', async () => {
    const user = await launch(null);
    await user.click('Ribbon: Build wiki');
    await user.fill('Base URL', 'localhost:1234/v1');
    await user.see('Base URL must be an address');
    await expect(user.call('value', 'API key')).rejects.toThrow();
    await expect(user.call('value', 'Test connection')).rejects.toThrow();
    await user.click('Choose rooms');
    await user.see('Correct the field that is marked first.');
  });

  test('keep the password of a base URL like a key, also one that the first release saved', async () => {
    const baseUrl = stage.model.url.replace('//', '//ada:p%40ss-w0rd@');
    const user = await built({ baseUrl });
    await user.whileClosed(async () => {});
    await user.call('openSettings');
    stage.model.behave = () => ({ status: 401, body: { error: { message: 'Not p@ss-w0rd' } } });
    await user.click('Test connection');
    const shown = await user.see('key', '.room-wiki-error');
    expect(JSON.stringify([shown, await user.call('files')])).not.toContain('ss-w0rd');
    for (const { headers } of stage.model.calls)
      expect(headers.authorization).toBe(`Basic ${btoa('ada:p@ss-w0rd')}`);
  });
});

test.each(['gpt-oss:120b-cloud', 'my-copy'])(
  "Ollama's cloud model %s is shown and agreed to as ollama.com",
  async (model) => {
    const models = [{ name: 'my-copy:latest', remote_host: 'https://ollama.com:443' }];
    const ollama = await listen(() => ({ body: { models } }));
    const agreedRooms = {
      [new URL(ollama.origin).host]: { folders: ['Diary', 'Work'], except: [] },
    };
    const user = await launch({ provider: 'ollama', baseUrl: ollama.origin, model, agreedRooms });
    await user.command('Build wiki');
    await user.see(`will be sent to ollama.com (${model})`).finally(() => ollama.close());
    expect(new Set(ollama.requests.map(({ method }) => method))).toEqual(new Set(['GET']));
  },
);

describe('taking text back', () => {
  test("the panel's diff goes as soon as a note in it opts out", async () => {
    const user = await built();
    await user.command('Open side panel');
    await user.see('Diff');
    await user.call('write', { 'Work/Plan.md': `---\nwiki: false\n---\n${NOTES['Work/Plan.md']}` });
    await user.call('skipTime', 3000);
    expect(await user.see('has opted out since')).not.toContain('Diff');
  });

  test('removing the wiki stops a waiting update, keeps a renamed page and clears the store', async () => {
    const user = await built();
    expect((await user.call('files'))['.room-wiki/.gitignore']).toBe('*\n');
    const [page] = Object.keys(await user.pages('topic'));
    await user.call('rename', page, 'Wiki/My name for it.md');
    await user.command('Build wiki');
    await user.finished();
    await user.updateAutomatically();
    await user.call('write', { 'Work/Plan.md': 'The plan is now marzipan.' });
    await user.command('Remove wiki');
    await user.click('Also delete .room-wiki');
    // The update is due, and waits for its turn behind the dialog.
    await user.call('skipTime', 60_000);
    await user.click('Remove wiki');
    await user.see('Removed', '.notice');
    await user.finished();
    expect(Object.keys(await user.pages())).toEqual(['Wiki/My name for it.md']);
    expect(Object.keys(await user.call('files')).join()).not.toContain('.room-wiki');
    await expectKeptOut(user);
  });
});
