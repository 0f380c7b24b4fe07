import { NOTES, TYRES, type Stage } from '../../support/obsidian/stage';
import { eventually } from '../../support/obsidian/user';

const LOCK = '.room-wiki/lock.json';
const EDITED = { [TYRES]: NOTES[TYRES].replace('38 psi', '36 psi') };
const BAD_KEY = () => ({ status: 401 });

const topicsOf = async (user) => Object.values(await user.pages('topic')).join();

/** After a restart, a failure, a cancelled dialog or a slip of the hand. */
export function recovering(stage: Stage) {
  async function launchAutomatic() {
    const user = await stage.launchBuilt();
    await user.call('openSettings');
    await user.click('Update automatically');
    await user.click('Close');
    return user;
  }

  test('an edit just before Obsidian closes is built after the restart', async () => {
    const user = await launchAutomatic();
    await user.call('write', EDITED);
    await user.call('disable');
    await user.call('enable');
    await user.call('skipTime', 30_000);
    await eventually(async () => expect(await topicsOf(user)).toContain('36 psi'));
    expect(await user.finished()).toBe('');
    expect(stage.model.calls).toHaveLength(1);
  });

  test('a failed automatic update leaves one notice, until a later attempt works', async () => {
    const user = await launchAutomatic();
    stage.model.behave = BAD_KEY;
    await user.call('write', EDITED);
    await user.call('skipTime', 30_000);
    const notice = await user.see(/update failed.*API key.*Retry Settings$/, '.notice');

    const { length } = stage.model.calls;
    await user.call('skipTime', 5 * 60_000);
    await eventually(() => expect(stage.model.calls.length).toBeGreaterThan(length));
    await user.idle();
    expect(await user.call('text', '.notice')).toBe(notice);

    stage.model.behave = undefined;
    await user.call('skipTime', 24 * 3_600_000);
    await eventually(async () => expect(await topicsOf(user)).toContain('36 psi'));
    expect(await user.finished()).toBe('');
  });

  test('after a cancelled first preview, its ticks are kept and the index still opens', async () => {
    const user = await stage.launch(null);
    await user.command('Build wiki');
    await user.select('Provider', 'custom');
    await user.fill('Base URL', stage.model.url);
    await user.fill('Model', 'stand');
    await user.click('stand-in');
    await user.click('Choose rooms');
    await user.click('Garden');
    await user.click('Cancel');
    await user.idle();
    await user.call('openSettings');
    await user.fill('Batch size', '20');
    await user.click('Close');

    await user.command('Build wiki');
    await user.see('6 ticked rooms');
    await user.click('Build');
    await user.finished();
    expect((await user.settings()).untickedRooms).toEqual(['Garden']);
    expect([await user.call('activeFile')]).toEqual(Object.keys(await user.pages('index')));
  });

  test('an untick that was cancelled is asked about once more, and can be taken back', async () => {
    const user = await stage.launchBuilt();
    await user.command('Preview build and choose rooms');
    await user.click('Garden');
    await user.click('Cancel');
    await user.idle();
    expect(await user.settings()).not.toHaveProperty('untickedRooms', ['Garden']);
    await user.command('Build wiki');
    await user.see('6 ticked rooms');
    await user.click('Garden');
    await user.click('Build');
    await user.finished();
    await user.command('Build wiki');
    expect(await user.finished()).toContain('No page was changed.');
  });

  test('retrying one room keeps the failures of the others, which Retry all mends', async () => {
    stage.model.behave = BAD_KEY;
    const user = await stage.launchBuilt();
    await user.command('Open side panel');
    stage.model.behave = undefined;
    await user.click('Retry Cycling');
    const rooms = await user.see('Cycling Current', '.room-wiki-room');
    await user.finished();
    expect(rooms.match(/Failed/g)).toHaveLength(6);
    expect(await user.call('text', '.status-bar')).toBe('Wiki built, with failures');

    await user.click('Retry all');
    await user.see(/^Wiki built$/, '.status-bar');
    await user.see('Baking Current');
    expect(await user.call('text', '.room-wiki-rooms')).not.toMatch(/Failed|Retry/);
  });

  test('a bad key with 45 rooms gives the reason first, with Retry and Settings', async () => {
    stage.model.behave = BAD_KEY;
    const more = Array.from({ length: 38 }, (_, n) => [
      `Garden/Bed ${n}/Soil.md`,
      `Its pH is ${n}.`,
    ]);
    const user = await stage.launchAgreed({ previewAbove: 1000 }, Object.fromEntries(more));
    await user.command('Build wiki');
    await user.see(/^Room Wiki \S+ needs an API key.* and 42 more fell back/, '.notice');
    await user.idle();
    await user.click('Settings');
    await user.fill('API key', 'sk-right');
    await user.click('Close');

    await user.command('Build wiki');
    await user.see('did not accept the API key', '.notice');
    await user.idle();
    stage.model.behave = undefined;
    await user.click('Retry');
    await user.see(/^Wiki built$/, '.status-bar');
    expect(await user.pages('merged')).toEqual({});
  });

  test('a wiki folder that holds notes is warned of before their pages go', async () => {
    const user = await stage.launchBuilt();
    const before = await user.pages();
    await user.call('openSettings');
    expect(await user.call('text', '.room-wiki-warning')).toBe('');
    await user.fill('Wiki folder', 'Cycling');
    await user.see('This folder holds 5 notes of yours.', '.room-wiki-warning');
    await user.click('Close');
    await user.command('Build wiki');
    await user.see('“Cycling” holds 5 notes that the wiki uses', '.modal');
    await user.click('Cancel');
    await user.idle();
    expect(await user.pages()).toEqual(before);

    await user.command('Build wiki');
    await user.click('Remove their text');
    await user.finished();
    expect(await topicsOf(user)).not.toContain('38 psi');
  });

  test("the lock of a window that closed in mid-build is taken over, and another device's holds", async () => {
    stage.model.behave = () => ({ hang: true });
    const user = await stage.launchAgreed({ previewAbove: 100 });
    await user.command('Build wiki');
    await eventually(() => expect(stage.model.calls).not.toEqual([]));
    const { [LOCK]: lock } = await user.call('files');
    await user.call('disable');
    await eventually(async () => expect(await user.call('files')).not.toHaveProperty([LOCK]));
    stage.model.behave = undefined;
    await user.call('newWindow');
    await user.call('enable');

    await user.call('write', { [LOCK]: JSON.stringify({ ...JSON.parse(lock), machine: 'phone' }) });
    await user.command('Build wiki');
    expect(await user.finished()).toContain('Another build of this vault is running in Obsidian.');
    await user.call('write', { [LOCK]: lock });
    await user.command('Build wiki');
    expect(await user.finished()).toContain('pages created');
  });

  test('the check offers the build that mends its findings, and follows it', async () => {
    const user = await stage.launchBuilt();
    await user.call('write', EDITED);
    await user.command('Check wiki');
    await user.see(/^Build wiki Check again \d problem/, '.room-wiki-check');
    await user.click('Build wiki');
    await user.see(/^Check again No problems/, '.room-wiki-check');
  });

  test('a double click builds once and asks once, without a complaint', async () => {
    const user = await stage.launchAgreed({ previewAbove: 100 });
    await user.call('doubleClick', 'Ribbon: Build wiki');
    expect(await user.finished()).toMatch(/^Room Wiki \d+ pages created(?!.*already running)/);

    await user.command('Ask your notes');
    await user.fill('Question', 'When does the rear tyre get pinch flats?');
    await user.call('doubleClick', 'Send');
    await user.see('38 psi', '.room-wiki-turn');
  });
}
