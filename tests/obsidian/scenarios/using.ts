import { NOTES, TYRES, type Stage } from '../../support/obsidian/stage';
import { eventually } from '../../support/obsidian/user';

const pageWith = (pages, text) => Object.keys(pages).find((path) => pages[path].includes(text))!;
const labelOf = (path) => path.replace(/\.md$/, '');

export function using(stage: Stage) {
  test('a small update skips the preview, shows its diff, and can be undone', async () => {
    const user = await stage.launchBuilt();
    const before = await user.pages('topic');
    await user.command('Open side panel');
    await user.see('Cycling Current');
    await user.call('write', { [TYRES]: NOTES[TYRES].replace('38 psi', '36 psi') });
    await user.call('skipTime', 3000);
    await user.see('Cycling Changed');

    await user.click('Build wiki');
    await user.see('Cycling Current');
    await user.finished();
    await user.click(`Diff of ${pageWith(before, '38 psi')}`);
    await user.see(/\b38\b/, 'del');
    await user.see(/\b36\b/, 'ins');
    expect(await user.call('text', '.modal')).not.toContain('%%');
    await user.click('Close');

    await user.click('Undo');
    expect(await user.finished()).toContain('Undid the changes');
    expect(await user.pages('topic')).toEqual(before);
  });

  test('undoing the first build asks before it trashes the wiki', async () => {
    const user = await stage.launchBuilt();
    await user.command('Undo last build');
    await user.see('That build made the whole wiki', '.modal');
    expect(await user.pages()).not.toEqual({});
    await user.click('Delete the pages');
    expect(await user.finished()).toContain('Undid the changes');
    expect(await user.pages()).toEqual({});
  });

  test('removal promises no trash, which Obsidian may be set to skip', async () => {
    const user = await stage.launchBuilt();
    await user.command('Remove wiki');
    expect(await user.see('“Deleted files” setting', '.modal')).not.toMatch(/trash/i);
    await user.click('Remove wiki');
    expect(await user.finished()).toMatch(/^Room Wiki Removed \d+ pages\.$/);
  });

  test("a page has none of a note's commands, wherever it is moved", async () => {
    const user = await stage.launchBuilt();
    const [page, moved] = Object.keys(await user.pages('topic'));
    await user.call('rename', moved, 'Garden/Moved.md');
    const offeredOn = async (path) => {
      await user.call('open', path);
      return (await user.call('commands')).filter((name) => name.includes('this note'));
    };
    expect(await offeredOn(TYRES)).toEqual(expect.arrayContaining(["Build this note's room"]));
    expect(await offeredOn(page)).toEqual([]);
    expect(await offeredOn('Garden/Moved.md')).toEqual([]);
  });

  test('the check passes a fresh wiki, and links to what is broken', async () => {
    const user = await stage.launchBuilt();
    await user.command('Check wiki');
    await user.see('No problems', '.room-wiki-check');

    const page = pageWith(await user.pages('topic'), '38 psi');
    await user.call('write', { [TYRES]: `${NOTES[TYRES]}\n\nThe pump reads 3 psi low.` });
    await user.click('Check again');
    await user.see(/\d problem/, '.room-wiki-check');
    await user.see(`${labelOf(TYRES)} Build the wiki.`, '.room-wiki-finding');
    await user.click(labelOf(page));
    expect(await user.call('activeFile')).toBe(page);
    await user.click(labelOf(TYRES));
    expect(await user.call('activeFile')).toBe(TYRES);
  });

  test('a question gets an answer with sources, a follow-up, and a saved page', async () => {
    const user = await stage.launchBuilt();
    await user.command('Ask your notes');
    await user.fill('Question', 'When does the rear tyre get pinch flats?');
    await user.press('Question', 'Enter');
    await user.see('38 psi', '.room-wiki-turn .markdown-rendered');
    await user.click('Tyre pressures');
    expect(await user.call('activeFile')).toBe(TYRES);

    await user.fill('Question', 'How much do they lose a week?');
    await user.click('Send');
    await user.see('5 psi a week', '.room-wiki-turn:last-child .markdown-rendered');
    expect(stage.model.calls).toHaveLength(4);
    expect(stage.model.calls[3].user).toContain('When does the rear tyre get pinch flats?');

    await user.click('Save as page');
    await user.see('Saved');
    const saved = await user.call('activeFile');
    expect(saved).toMatch(/^Wiki\//);
    expect((await user.call('files'))[saved]).toContain('5 psi a week');
  });

  test('a citation opens its note, and creates nothing once that is gone', async () => {
    const user = await stage.launchBuilt();
    await user.command('Ask your notes');
    await user.fill('Question', 'When does the rear tyre get pinch flats?');
    await user.click('Send');
    await user.see('[1]', '.room-wiki-turn sup');
    await user.click('[1]');
    expect(await user.call('activeFile')).toBe(TYRES);
    await user.call('remove', [TYRES]);
    await user.click('[1]');
    await user.see('is no longer in the vault');
    expect(await user.call('files')).not.toHaveProperty([TYRES]);
  });

  test('without a model, a question lists notes, and an opt-out counts at once', async () => {
    const user = await stage.launch({ model: '' });
    await user.command('Ask your notes');
    await user.fill('Question', 'tyre pressure for the commute');
    await user.click('Send');
    await user.see(labelOf(TYRES), '.room-wiki-hit');

    await user.click('New question');
    await user.call('write', {
      '.obsidian/app.json': JSON.stringify({ userIgnoreFilters: [TYRES] }),
    });
    await user.fill('Question', 'tyre pressure for the commute');
    await user.click('Send');
    expect(await user.see('Cycling/', '.room-wiki-hit > a')).not.toContain(labelOf(TYRES));
  });

  test('a question that is cancelled or fails stays in the field', async () => {
    stage.model.behave = () => ({ hang: true });
    const user = await stage.launchAgreed();
    await user.command('Ask your notes');
    await user.fill('Question', 'Which tyre pressure?');
    await user.click('Send');
    await eventually(() => expect(stage.model.calls).toHaveLength(1));
    await user.click('Cancel');
    await eventually(async () =>
      expect(await user.call('value', 'Question')).toBe('Which tyre pressure?'),
    );

    stage.model.behave = () => ({ status: 401 });
    await user.click('Send');
    await user.see('key', '.room-wiki-turn .room-wiki-error');
    await user.see('Settings These notes match best.', '.room-wiki-turn');
    expect(await user.call('value', 'Question')).toBe('Which tyre pressure?');
  });

  test('the wiki is opened, traced from a note, and removed but for an edited page', async () => {
    const user = await stage.launchBuilt();
    await user.command('Open wiki');
    const [index] = Object.keys(await user.pages('index'));
    await eventually(async () => expect(await user.call('activeFile')).toBe(index));

    const pages = await user.pages('topic');
    const page = pageWith(pages, '38 psi');
    await user.call('open', TYRES);
    await user.command('Show pages that use this note');
    await user.see('Pages that use this note');
    await user.click(labelOf(page));
    expect(await user.call('activeFile')).toBe(page);

    await user.call('write', { [page]: pages[page].replace('38 psi', '38 psi (I checked)') });
    await user.command('Remove wiki');
    await user.click('Remove wiki');
    expect(await user.finished()).toContain(
      `Left alone, as you edited, renamed or saved them: ${page}`,
    );
    expect(Object.keys(await user.pages())).toEqual([page]);
    expect(await user.call('trashed')).toEqual(expect.arrayContaining([index, 'Wiki/Baking']));
    await user.command('Open wiki');
    await user.see('There is no wiki yet');
  });
}
