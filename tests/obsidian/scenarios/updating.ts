import { NOTES, TYRES, type Stage } from '../../support/obsidian/stage';
import { eventually } from '../../support/obsidian/user';

const JOBS = '.room-wiki/jobs.json';

const textOf = (pages) => Object.values(pages).join('\n');

export function updating(stage: Stage) {
  test('automatic updates are off at first, set per device, and ignore our own writes', async () => {
    const user = await stage.launchBuilt();
    await user.call('write', { [TYRES]: NOTES[TYRES].replace('38 psi', '37 psi') });
    expect((await user.call('leftovers')).timers).toBe(0);

    const saved = await user.settings();
    await user.call('openSettings');
    await user.click('Update automatically');
    await user.click('Close');
    expect(await user.settings()).toEqual(saved);

    await user.call('write', { [TYRES]: NOTES[TYRES].replace('38 psi', '36 psi') });
    await user.call('skipTime', 60_000);
    await eventually(async () => expect(textOf(await user.pages('topic'))).toContain('36 psi'));
    expect(await user.finished()).toBe('');
    expect(stage.model.calls).toHaveLength(1);
    await eventually(async () => expect((await user.call('leftovers')).timers).toBe(0));

    await user.call('rename', TYRES, 'Cycling/Tyres.md');
    await user.call('skipTime', 60_000);
    await eventually(async () =>
      expect(textOf(await user.pages('topic'))).toContain('[[Cycling/Tyres'),
    );
    expect(stage.model.calls).toHaveLength(1);
  });

  test('a rebuild asks again for the chosen rooms only', async () => {
    const user = await stage.launchBuilt();
    await user.command('Rebuild rooms from scratch');
    await user.click('Cycling');
    await user.click('Rebuild');
    await user.finished();
    const sent = stage.model.calls.map((call) => call.user).join();
    expect(sent).toContain('38 psi');
    expect(sent).not.toContain('name="Compost"');
  });

  test('the text of many vanished notes goes only once that is confirmed', async () => {
    const user = await stage.launchBuilt();
    const before = await user.pages();
    await user.call(
      'remove',
      Object.keys(NOTES).filter((path) => path.startsWith('Baking/')),
    );
    await user.command('Build wiki');
    await user.see('Many notes are gone');
    await user.click('Cancel');
    await user.idle();
    expect(await user.pages()).toEqual(before);

    await user.command('Build wiki');
    await user.click('Remove their text');
    await user.finished();
    expect(Object.keys(await user.pages()).filter((path) => path.includes('Baking'))).toEqual([]);
  });

  test('a device without the key asks for it, and writes nothing', async () => {
    const user = await stage.launch({ provider: 'openai', baseUrl: '', previewAbove: 0 });
    const before = await user.call('files');
    await user.command('Build wiki');
    await user.see('This device has no key for api.openai.com.');
    await user.fill('API key', 'sk-second-device');
    await user.click('Continue');
    await user.see('will be sent to api.openai.com');
    await user.command('Cancel build');
    await user.idle();
    expect(await user.call('text', '.modal')).toBe('');
    expect(await user.call('files')).toEqual(before);
  });

  test('a batch job outlives the app, and the next start finishes only that build', async () => {
    const { batches } = stage.model;
    batches.pollsNeeded = Infinity;
    const user = await stage.launchAgreed({ batchApi: true, previewAbove: 100 });
    await user.call('open', TYRES);
    await user.command("Build this note's room");
    await user.see(/Batch job (submitted|in progress)/, '.status-bar');
    await user.call('disable');
    await eventually(async () => {
      expect(Object.keys(await user.call('files')).join()).not.toContain('.room-wiki/lock');
    });
    expect(batches.jobs.map((job) => job.state)).toEqual(['running']);

    batches.pollsNeeded = 1;
    await user.call('enable');
    await eventually(async () => {
      await user.call('skipTime', 2000);
      expect(await user.call('text', '.status-bar')).toBe('Wiki built');
    });
    expect(Object.keys(await user.pages('topic'))).toEqual([
      expect.stringContaining('Wiki/Cycling/'),
    ]);
    // One job planned the room, and one wrote it.
    expect(batches.jobs).toHaveLength(2);
  });

  test('a batch job that this device did not submit starts no build', async () => {
    const { batches } = stage.model;
    batches.pollsNeeded = Infinity;
    const user = await stage.launchAgreed({ batchApi: true, previewAbove: 100 });
    await user.command('Build wiki');
    await user.see(/Batch job (submitted|in progress)/, '.status-bar');
    const { [JOBS]: pending } = await user.call('files');
    batches.pollsNeeded = 1;
    await eventually(async () => {
      await user.call('skipTime', 60_000);
      expect(await user.call('text', '.status-bar')).toBe('Wiki built');
    });
    await user.idle();
    await user.call('disable');

    // As the command line leaves it with --no-wait.
    await user.call('write', { [JOBS]: pending });
    await user.call('enable');
    await user.command('Check wiki');
    await user.see('No problems');
    expect(await user.call('text', '.status-bar')).toBe('Wiki');
  });

  test('a full disk is named, and the next build works', async () => {
    const user = await stage.launchAgreed({ previewAbove: 100 });
    await user.call('failWrites', 'Wiki/');
    await user.command('Build wiki');
    expect(await user.finished()).toContain('no space left');
    await user.call('failWrites', '');
    await user.command('Build wiki');
    await user.see('Wiki built', '.status-bar');
    await user.click('Open wiki');
    expect([await user.call('activeFile')]).toEqual(Object.keys(await user.pages('index')));
  });
}
