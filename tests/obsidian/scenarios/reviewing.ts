import { NOTES, type Stage, TYRES } from '../../support/obsidian/stage';
import { eventually } from '../../support/obsidian/user';

const textOf = (pages) => Object.values(pages).join('\n');
const EDIT = { [TYRES]: NOTES[TYRES].replace('38 psi', '36 psi') };

export function reviewing(stage: Stage) {
  /** A built wiki, with review switched on in the settings. */
  async function launch() {
    const user = await stage.launchBuilt();
    await user.call('openSettings');
    await user.click('Review changes');
    await user.click('Close');
    return user;
  }

  async function withWaiting(files: object = EDIT) {
    const user = await launch();
    await user.call('write', files);
    await user.command('Build wiki');
    await user.see('for your review', '.notice');
    await user.idle();
    stage.model.calls.length = 0;
    return user;
  }

  test('a change waits with its words marked, is accepted, and waits again after undo', async () => {
    const user = await withWaiting();
    expect(textOf(await user.pages('topic'))).not.toContain('36 psi');
    await user.click('Review');
    await user.see(/^(.* )?38( |$)/, '.modal del');
    await user.see(/^(.* )?36( |$)/, '.modal ins');
    expect(await user.see('Changed by: Cycling/Tyre pressures', '.modal')).not.toMatch(/%%|\[\^/);
    await user.click('Accept');
    expect(await user.finished()).toContain('1 page accepted');
    expect(textOf(await user.pages('topic'))).toContain('36 psi');
    expect([await user.pages('merged'), stage.model.calls]).toEqual([{}, []]);

    await user.command('Undo last build');
    await user.see('1 page to review', '.status-bar');
  });

  test('each page is accepted, rejected or skipped, and a rejected one is not paid for again', async () => {
    const user = await withWaiting({
      ...EDIT,
      'Baking/Salt.md': 'Use 21 grams of salt.',
      'Garden/Beans.md': 'Sow beans 17 cm apart.',
    });
    await user.call('dismissNotices');
    await user.command('Open side panel');
    await user.see('Cycling To review');
    await user.click('Review');
    await user.see('1 of 3');
    await user.click('Reject');
    await user.click('Previous page');
    await user.see('Rejected');
    await user.click('Accept');
    await user.see('2 of 3');
    await user.click('Reject');
    await user.see('3 of 3');
    await user.click('Close');
    expect(await user.finished()).toMatch(/1 page accepted, 1 rejected[^]*1 page still waits/);
    expect(textOf(await user.pages('topic'))).toContain('21 grams');
    expect(textOf(await user.pages('merged'))).toMatch(/36 psi/);
    await user.see(/Baking Current[^]*Cycling Merged[^]*Garden To review/);

    await user.command('Build wiki');
    await user.finished();
    expect(stage.model.calls).toEqual([]);
  });

  test('a first build waits, outlives a restart, and is accepted as a whole', async () => {
    const user = await stage.launchAgreed({ review: true, previewAbove: 1000 });
    await user.command('Build wiki');
    await user.finished();
    expect(await user.pages('topic')).toEqual({});
    await user.call('disable');
    await user.call('enable');
    const [, count] = /(\d+) pages to review/.exec(await user.see('to review', '.status-bar'))!;
    await user.command('Review changes');
    await user.click(`Accept all ${count}`);
    await user.finished();
    expect(Object.keys(await user.pages('topic'))).toHaveLength(Number(count));
    await user.command('Review changes');
    expect(await user.finished()).toContain('No change waits');
  });

  test('automatic updates wait too and say so once, but an opt-out does not wait', async () => {
    const user = await launch();
    await user.call('openSettings');
    await user.click('Update automatically');
    await user.click('Close');
    const update = async (files, done) => {
      await user.call('write', files);
      await user.call('skipTime', 60_000);
      await eventually(done);
      return user.finished();
    };
    const waits = (text) => () => user.see(text, '.status-bar');
    expect(await update(EDIT, waits('1 page to review'))).toContain('1 page waits for your review');
    const beans = { 'Garden/Beans.md': 'Sow beans 17 cm apart.' };
    expect(await update(beans, waits('2 pages to review'))).toBe('');

    const optOut = { 'Garden/Beans.md': `---\nwiki: false\n---\n${beans['Garden/Beans.md']}` };
    await update(optOut, waits('1 page to review'));
    const { 'Garden/Beans.md': _note, ...others } = await user.call('files');
    expect(textOf(others)).not.toContain('17 cm');
  });
}
