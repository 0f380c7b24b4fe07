import { NOTES, type Stage } from '../../support/obsidian/stage';
import { eventually } from '../../support/obsidian/user';

const roomsOf = (pages) =>
  [...new Set(Object.keys(pages).map((path) => path.split('/')[1]))].sort();
const ROOMS = ['Baking', 'Cycling', 'Daily', 'Garden', 'Home server', 'Projects'];

export function building(stage: Stage) {
  test('the first run leads from the ribbon to a wiki of the ticked rooms', async () => {
    const user = await stage.launch(null);
    await user.click('Ribbon: Build wiki');
    await user.see('By subject is recommended here');
    await user.select('Grouping', 'folders');
    await user.select('Provider', 'custom');
    await user.see('The address of an OpenAI-compatible API.');
    await user.click('Choose rooms');
    await user.see('Enter the base URL first.', '.room-wiki-error');
    await user.fill('Base URL', stage.model.url);
    await user.fill('API key', 'sk-first-run');
    await user.click('Choose rooms');
    await user.see('Choose a model, or merge without one.');
    await user.fill('Model', 'stand');
    await user.click('stand-in');
    await user.click('Test connection');
    await user.see('answered', '.room-wiki-success');
    await user.click('Choose rooms');

    for (const folder of ['Daily', 'Garden', 'Projects']) await user.click(folder);
    await user.see(`Notes from 3 ticked rooms will be sent to ${new URL(stage.model.url).host}`);
    expect(stage.model.calls).toHaveLength(1);
    await user.click('Build');
    await user.finished();

    const files = await user.call('files');
    expect(roomsOf(await user.pages('topic'))).toEqual(['Baking', 'Cycling', 'Home server']);
    expect(files).toMatchObject(NOTES);
    expect([await user.call('activeFile')]).toEqual(Object.keys(await user.pages('index')));
    expect(JSON.stringify(files)).not.toContain('sk-first-run');
    for (const { headers } of stage.model.calls)
      expect(headers.authorization).toBe('Bearer sk-first-run');

    await user.command('Build wiki');
    expect(await user.finished()).toContain('Leaving out 3 rooms');
    expect(stage.model.calls.map((call) => call.user).join()).not.toContain('name="Compost"');
  });

  test('the first run offers the other kinds with their counts and cost, and reads the ticked', async () => {
    const card = { type: 'text', text: 'The fair is on 2027-05-08.' };
    const user = await stage.launch(null, {
      'Garden/Plan.canvas': JSON.stringify({ nodes: [card] }),
      'Garden/Seeds.txt': 'Order the borage.',
      'Garden/Shed.md': 'The shed: ![[shed.png]]',
      'Garden/shed.png': 'x',
    });
    await user.click('Ribbon: Build wiki');
    await user.see(/Canvases: 1, about \d+ tokens/);
    await user.see('PDFs: none yet');
    await user.fill('Model', 'gpt-4o');
    await user.see(/Pictures in notes: 1, about \$0\.\d\d/);
    await user.click('Text and HTML files');
    await user.click('Merge without a model');
    expect(await user.finished()).toContain('Not read: 1 text file, 1 picture. To include them');
    expect((await user.settings()).read).toEqual(['properties', 'pdf', 'canvas']);
    const merged = Object.values(await user.pages('merged')).join();
    expect(merged).toContain(card.text);
    expect(merged).not.toContain('borage');
  });

  test('merging without a model is one click, and avoids a folder that holds notes', async () => {
    const user = await stage.launch(null, { 'Wiki/Mine.md': 'My own note.' });
    await user.click('Ribbon: Build wiki');
    await user.see('“Wiki” already holds your own notes');
    await user.click('Merge without a model');
    await user.finished();

    const merged = Object.keys(await user.pages('merged'));
    expect(merged.length).toBeGreaterThanOrEqual(ROOMS.length);
    expect(merged.filter((path) => path.startsWith('Wiki/'))).toEqual([]);
    expect(stage.model.requests).toEqual([]);
  });

  test('the first run keeps the grouping that it recommends, and saves no room depth', async () => {
    const user = await stage.launch(null);
    await user.click('Ribbon: Build wiki');
    await user.click('Merge without a model');
    await user.finished();
    const saved = await user.settings();
    expect([saved.grouping, saved.roomDepth]).toEqual(['subjects', undefined]);
  });

  test('a switch to subjects is suggested, shows its cost first, and stays undone', async () => {
    const user = await stage.launchAgreed({ previewAbove: 1000 });
    await user.command('Build wiki');
    expect(await user.finished()).toContain('Set Grouping to “By subject”');
    const before = await user.pages('topic');

    await user.call('openSettings');
    await user.select('Grouping', 'subjects');
    await user.click('Close');
    await user.command('Build wiki');
    await user.see(/Grouping by subjects plans and writes the pages anew.*Estimated total/);
    await user.click('Build');
    await user.finished();
    expect(roomsOf(await user.pages('topic'))).toContain('Subjects');

    await user.command('Undo last build');
    await user.finished();
    await user.command('Build wiki');
    await user.finished();
    expect(await user.pages('topic')).toEqual(before);
  });

  test('the preview shows both prices and spends nothing', async () => {
    const user = await stage.launch({ inputPrice: 10, outputPrice: 40, batchApi: true });
    await user.click('Ribbon: Build wiki');
    await user.see(/\$0\.\d\d with direct requests, \$0\.\d\d with batch jobs.*24 hours/);
    await user.click('All rooms');
    await user.see('Estimated total 0 0 0 0 s $0.00');
    await user.press('Cancel', 'Escape');
    await user.idle();
    expect(stage.model.calls).toEqual([]);
    expect(await user.pages()).toEqual({});
  });

  test('an unknown price can be typed into the preview, also with a comma', async () => {
    const user = await stage.launch();
    await user.click('Ribbon: Build wiki');
    await user.see('price is not known');
    await user.fill('Input price', '0,50');
    await user.fill('Output price', '$20');
    expect(await user.see(/\$0\.\d\d with direct requests/)).not.toContain('price is not known');
    expect(await user.settings()).toMatchObject({ inputPrice: 0.5, outputPrice: 20 });
  });

  test('a wait is shown in seconds, in a notice that can cancel', async () => {
    stage.model.behave = () => ({ hang: true });
    const user = await stage.launch();
    await user.click('Ribbon: Build wiki');
    await user.click('Build');
    await user.see(/4 requests · waiting for the model \(\d+ s\)/, '.notice');
    await user.click('Cancel build');
    await user.see('Wiki build cancelled', '.status-bar');
  });

  test('an unticked room stays so through a preview that does not offer it', async () => {
    const user = await stage.launch({
      untickedRooms: ['Baking', 'Garden'],
      sourceFolders: ['Baking', 'Cycling'],
    });
    await user.command('Preview build and choose rooms');
    await user.click('Baking');
    await user.click('Cycling');
    await user.click('Build');
    await user.finished();
    expect((await user.settings()).untickedRooms).toEqual(['Cycling', 'Garden']);
  });

  test('the progress notice gives way to the panel', async () => {
    stage.model.behave = () => ({ hang: true });
    const user = await stage.launchAgreed({ previewAbove: 100 });
    await user.command('Build wiki');
    // As many as run at once.
    await eventually(() => expect(stage.model.calls).toHaveLength(4));
    await user.see('Building', '.notice');
    await user.command('Open side panel');
    await user.see('Baking Building');
    expect(await user.call('text', '.notice')).toBe('');
    await user.click('Cancel');
    await user.idle();
  });

  test('one build runs at a time, and cancelling does not wait for a request that hangs', async () => {
    stage.model.behave = () => ({ hang: true });
    const user = await stage.launch();
    await user.command('Open side panel');
    await user.click('Build wiki');
    await user.click('Build');
    await user.see(/Building \d+%/, '.room-wiki-progress');
    await user.see(/Building \d+%/, '.status-bar');
    await user.see('Baking Building');
    await eventually(() => expect(stage.model.calls).not.toEqual([]));

    await user.call('skipTime', 1000);
    await user.click('Ribbon: Build wiki');
    await user.see('A build is already running', '.notice');
    await user.click('Cancel');
    await user.see('Wiki build cancelled', '.status-bar');
    await user.idle();
  });

  test('a failed room says why, and can be retried alone', async () => {
    stage.model.behave = () => ({
      status: 401,
      body: { error: { message: 'Incorrect API key.' } },
    });
    const user = await stage.launchBuilt();
    expect(roomsOf(await user.pages('merged'))).toEqual(ROOMS);
    await user.command('Open side panel');
    await user.see(/API key.* Cycling Failed .* 0% woven Retry/, '.room-wiki-rooms');

    stage.model.behave = undefined;
    await user.click('Retry Cycling');
    await user.see('Cycling Current');
    expect(roomsOf(await user.pages('topic'))).toEqual(['Cycling']);
  });

  test('the panel lists what was dropped, and its retry asks again at once', async () => {
    stage.model.behave = ({ user }) => (user.includes('<part') ? { text: 'A page.' } : undefined);
    const user = await stage.launchBuilt();
    await user.command('Open side panel');
    await user.see(/did not cite.* Cycling Failed .* Retry/, '.room-wiki-rooms');
    await user.see(/statements dropped.*no citation: A page\./);

    stage.model.behave = undefined;
    await user.click('Retry Cycling');
    await user.see('Cycling Current');
  });

  test("one room is built from its note or from its folder's menu", async () => {
    const user = await stage.launchAgreed({ previewAbove: 100 }, { 'Inbox/picture.svg': '<svg/>' });
    expect(await user.call('commands')).not.toContain("Build this note's room");
    await user.call('open', 'Garden/Compost.md');
    await user.command("Build this note's room");
    await user.finished();
    expect(roomsOf(await user.pages('topic'))).toEqual(['Garden']);

    await user.call('openMenu', 'Cycling');
    await user.click('Build this room');
    await user.finished();
    expect(roomsOf(await user.pages('topic'))).toEqual(['Cycling', 'Garden']);

    await user.call('openMenu', 'Inbox');
    await user.click('Build this room');
    expect(await user.finished()).toContain('There are no notes to build from here.');
  });

  test('loading reads no note, and unloading in mid-build leaves nothing behind', async () => {
    stage.model.behave = () => ({ hang: true });
    const user = await stage.launchAgreed({ previewAbove: 100 });
    await user.call('openSettings');
    await user.click('Update automatically');
    await user.click('Close');
    expect(await user.call('reads')).toEqual([]);

    await user.command('Open side panel');
    await user.command('Build wiki');
    await eventually(() => expect(stage.model.calls).not.toEqual([]));
    await user.call('write', { 'Garden/New.md': 'Sow the beans in May.' });
    expect(Object.values(await user.call('leftovers'))).not.toContain(0);

    await user.call('disable');
    await eventually(async () => {
      expect(await user.call('leftovers')).toEqual({
        commands: 0,
        listeners: 0,
        extensions: 0,
        elements: 0,
        timers: 0,
      });
      expect(
        Object.keys(await user.call('files')).filter((path) => /\.room-wiki\/lock/.test(path)),
      ).toEqual([]);
      expect(await user.call('text', '.notice')).toBe('');
    });
  });
}
