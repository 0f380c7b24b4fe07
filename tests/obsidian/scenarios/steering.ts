import type { Stage } from '../../support/obsidian/stage';

export function steering(stage: Stage) {
  const steps = () =>
    stage.model.calls.map(({ user }) => (user.includes('<part') ? 'write' : 'plan'));
  const topics = async (user) => Object.keys(await user.pages('topic'));
  const headingsOf = (text) =>
    [...text.matchAll(/^## (?!Open tasks|Related pages|Mentions)(.*)/gm)].map(([, it]) => it);

  async function showOutline() {
    const user = await stage.launch({ inputPrice: 100, outputPrice: 400 });
    await user.command('Build wiki');
    await user.see('“Outline first” stops after about');
    await user.click('Outline first');
    await user.see(/Writing takes about \d+ requests .* costs about \$/);
    return user;
  }

  test('an outline is edited before anything is written, and is planned once', async () => {
    const user = await showOutline();
    await user.see(/Cycling Cycling .*notes: .*Cycling\/Tyre pressures/, '.room-wiki-outline');
    expect(await user.pages()).toEqual({});
    expect(new Set(steps())).toEqual(new Set(['plan']));
    stage.model.calls.length = 0;

    await user.click('Rename “Cycling”');
    await user.fill('Title', ' ');
    await user.click('Rename');
    await user.see('The page needs a title.', '.room-wiki-error');
    await user.fill('Title', 'My bike');
    await user.press('Title', 'Enter');
    await user.click('Drop “My bike”');
    await user.see('Cycling (other notes)');
    await user.click('Undo edit');
    await user.see('My bike');
    await user.click('Write pages');
    await user.finished();
    expect(new Set(steps())).toEqual(new Set(['write']));
    expect((await topics(user)).filter((path) => path.includes('Cycling'))).toEqual([
      'Wiki/Cycling/My bike.md',
    ]);
  });

  test('an outline that is left for later keeps its edits', async () => {
    const user = await showOutline();
    await user.click('Drop “Cycling”');
    await user.see('Cycling (other notes)');
    await user.click('Later');
    expect(await user.finished()).toContain('The outline is kept.');
    stage.model.calls.length = 0;
    await user.command('Preview build and choose rooms');
    await user.see('the outline that was planned earlier');
    await user.click('Outline first');
    await user.see('Cycling (other notes)');
    expect(steps()).toEqual([]);
    await user.click('Discard');
    await user.finished();
  });

  test('a page is split, with the cost shown first, and merged again', async () => {
    const user = await stage.launchBuilt();
    expect(await user.call('commands')).not.toContain('Split this page');
    const pages = await user.pages('topic');
    const [path, text] = Object.entries(pages).find(([, own]) => headingsOf(own).length > 1)!;
    const [heading] = headingsOf(text);
    const part = path.replace(/[^/]*$/, 'Spun off.md');
    await user.call('open', path);
    await user.command('Split this page');
    await user.fill('Title of the new page', 'Spun off');
    await user.click('Show the cost');
    await user.see('Tick at least one section.');
    await user.click(heading);
    expect(await user.call('text', '.room-wiki-error')).toBe('');
    await user.click('Show the cost');
    await user.see(`to “Spun off”: “${heading}”.`);
    await user.see('Estimated total');
    expect([steps(), await user.pages('topic')]).toEqual([[], pages]);
    await user.click('Build');
    await user.finished();
    const split = await user.pages('topic');
    expect(headingsOf(split[part])).toContain(heading);
    expect(headingsOf(split[path])).not.toContain(heading);

    await user.call('open', part);
    await user.command('Merge this page into another');
    await user.select('Into', path);
    await user.click('Show the cost');
    await user.see('All of “Spun off” goes into');
    await user.click('Build');
    await user.finished();
    const merged = await user.pages('topic');
    expect(Object.keys(merged).sort()).toEqual(Object.keys(pages).sort());
    expect(headingsOf(merged[path])).toContain(heading);
  });

  test('a new page on a subject gets an instruction of its own', async () => {
    const user = await stage.launchBuilt();
    await user.command('New page on a subject');
    await user.fill('Subject', 'Zeppelins');
    await user.click('Show the cost');
    await user.see('No passage names “Zeppelins”.');
    await user.fill('Subject', 'Tyres');
    await user.click('Show the cost');
    await user.see('Cycling/Tyre pressures.md', '.room-wiki-choice');
    await user.click('Build');
    await user.finished();

    await user.call('open', 'Wiki/Cycling/Tyres.md');
    await user.command('Give this page an instruction');
    await user.fill('Instruction', 'Lead with the pressures');
    await user.click('Show the cost');
    await user.click('Build');
    await user.finished();
    expect(stage.model.calls.at(-1)!.user).toContain('Lead with the pressures');
  });
}
