// Usage: npx tsx tests/browser/screenshots.ts FOLDER [steering|guide]
// Pictures each part of the plugin in the test host. `docs/images guide` retakes the guide's.
import { launchChromium } from '../support/obsidian/chromium';
import { WIDE_TABLE, withInvention } from '../support/obsidian/conversation';
import { readNotes } from '../support/obsidian/notes';
import { DATA, userOf } from '../support/obsidian/user';
import { exampleReply } from '../support/recorded';
import { startStandIn } from '../support/stand-in/server';

const LOOKS = {
  light: { theme: 'theme-light', width: 1000, height: 680 },
  dark: { theme: 'theme-dark', width: 1000, height: 680 },
  phone: { theme: 'theme-dark is-mobile', width: 375, height: 680 },
};

async function tour(browser, folder, look, { theme, ...viewport }) {
  const model = await startStandIn();
  const driver = await browser.open(viewport);
  const user = userOf(driver);
  const shoot = (name, part = 'html') =>
    driver.page.locator(part).screenshot({ path: `${folder}/${name}-${look}.png` });
  const notes = readNotes();
  const tyres = 'Cycling/Tyre pressures.md';
  await driver.page.evaluate(`document.body.className = '${theme}'`);
  await user.call('write', notes);
  await user.call('enable');

  await user.command('Build wiki');
  await user.select('Provider', 'custom');
  await user.fill('Base URL', model.url);
  await user.fill('Model', 'stand-in');
  await user.click('stand-in');
  await user.click('Test connection');
  await user.see('answered');
  await shoot('first-run');
  await user.click('Choose rooms');
  await user.fill('Input price', '2');
  await user.fill('Output price', '8');
  await user.click('Cancel');
  await user.idle();
  await user.command('Build wiki');
  await user.see('Estimated total');
  await shoot('preview', '.modal');

  model.behave = (call) => ({
    delay: 1000,
    ...(call.user.includes('name="Compost"') && { refusal: 'No.' }),
  });
  await user.click('Build');
  await user.command('Open side panel');
  await user.see('Baking Building');
  await shoot('building');
  await user.see('Retry');
  await shoot('summary');
  await user.finished();
  await shoot('failure');

  model.behave = undefined;
  await user.call('write', { [tyres]: notes[tyres].replace('38 psi', '36 psi') });
  await user.click('Build wiki');
  await user.see('Updated', '.room-wiki-change');
  await user.finished();
  const [page] = Object.keys(await user.pages('topic')).filter((it) => it.includes('Cycling'));
  await user.call('open', page);
  await shoot('panel');
  await user.click(`Diff of ${page}`);
  await shoot('diff');
  await user.click('Close');

  await user.call('openSettings');
  await user.click('Review changes');
  await user.click('Close');
  await user.call('write', {
    [tyres]: notes[tyres].replace('38 psi', '35 psi or a little less'),
    'Garden/Beans.md': 'Sow the runner beans 17 cm apart, once the frosts are over.',
    'Baking/Salt.md': 'Use 21 grams of salt for each kilogram of flour.',
  });
  await user.command('Preview build and choose rooms');
  await user.see('Estimated total');
  await user.click('Build');
  await user.see('Cycling To review');
  await shoot('to-review');
  await user.finished();
  await user.command('Review changes');
  await user.see('1 of');
  await shoot('review-first');
  await user.click('Accept');
  await shoot('review');
  await user.click('Reject');
  await user.click('Close');
  await user.see('accepted', '.notice');
  await shoot('reviewed');
  await user.finished();
  await user.call('openSettings');
  await user.click('Review changes');
  await user.click('Close');

  await user.command('Ask your notes');
  await shoot('ask-empty');
  await user.fill('Question', 'When does the rear tyre get pinch flats?');
  await user.click('Send');
  await user.see('Save as page');
  await shoot('ask');
  await user.call('write', { 'Cycling/Gears.md': WIDE_TABLE });
  for (const [name, behave] of Object.entries({
    table: withInvention,
    failed: () => ({ status: 401 }),
  })) {
    model.behave = behave;
    await user.fill(
      'Question',
      name === 'table' ? 'Which gear ratios does the cassette have?' : 'And the chain?',
    );
    await user.click('Send');
    await user.see(/Save as page|API key/, '.room-wiki-turn:last-child');
    if (name === 'table') await driver.page.locator('.room-wiki-turn summary').click();
    await shoot(`ask-${name}`);
  }
  model.behave = undefined;
  await user.call('write', { [tyres]: 'Pump them up.' });
  await user.command('Check wiki');
  await user.see('problem');
  await shoot('check');

  await user.call('write', { 'Health/Diet.md': 'Less salt.', 'Diary/Monday.md': 'A quiet day.' });
  await user.command('Build wiki');
  await user.click('Diary');
  await user.click('Health');
  await user.click('Build');
  await user.finished();
  await user.call('disable');
  await user.call('rename', 'Diary', 'Garden/Diary');
  await user.call('write', { 'Travel/Rome.md': 'Take the night train.' });
  await user.call('enable');
  await user.command('Open side panel');
  await user.see('Was kept out');
  await shoot('held-back');
  await user.command('Build wiki');
  await user.see('Estimated total');
  await shoot('preview-again');
  await user.click('Close');
  await user.idle();
  await user.command('Remove wiki');
  await user.see('Also delete');
  await shoot('remove');
  await user.click('Close');

  await user.call('openSettings');
  await user.fill('Exclusions', 'Health');
  await user.press('Exclusions', 'Enter');
  await user.fill('Exclusions', 'Journal/Letters that I never sent to anyone/Drafts/**');
  await user.press('Exclusions', 'Enter');
  await user.fill('Wiki folder', 'Garden');
  await user.fill('Batch size', '30');
  await shoot('settings');
  await shoot('exclusions', '.setting-item:has([aria-label=Exclusions])');
  await user.click('Close');
  await user.command('Build wiki');
  await user.see('holds your notes');
  await shoot('wiki-folder');
  await user.click('Close');
  await user.idle();

  // Nothing is sent: the dialog comes first, and is never confirmed.
  await user.call('write', { [DATA]: '{"model": "any", "agreedRooms": {}}' });
  await user.call('syncSettings');
  await user.command('Build wiki');
  await user.see('API key needed');
  await shoot('key');
  await driver.close();
  await model.close();
}

/** The outline, and the dialogs that reshape a page. */
async function steeringTour(browser, folder, look, { theme, ...viewport }) {
  const model = await startStandIn();
  const driver = await browser.open(viewport);
  const user = userOf(driver);
  const shoot = (name) => driver.page.screenshot({ path: `${folder}/${name}-${look}.png` });
  const settings = {
    provider: 'custom',
    baseUrl: model.url,
    model: 'stand-in',
    grouping: 'subjects',
  };
  await driver.page.evaluate(`document.body.className = '${theme}'`);
  await user.call('write', {
    ...readNotes(),
    [DATA]: JSON.stringify({ ...settings, inputPrice: 2, outputPrice: 8 }),
  });
  await user.call('enable');
  await user.command('Build wiki');
  await user.see('Outline first');
  await shoot('outline-offer');
  await user.click('Outline first');
  await user.see('Writing takes');
  await shoot('outline');
  await user.click('Merge “Cycling”');
  await user.click('Merge');
  await user.see('Choose the page');
  await shoot('outline-merge');
  await user.click('Cancel');
  await user.click('Write pages');
  await user.finished();

  await user.call('open', 'Wiki/Cycling/Cycling.md');
  for (const [name, command] of Object.entries({
    'new-page': 'New page on a subject',
    move: 'Move sections of this page',
    merge: 'Merge this page into another',
    instruct: 'Give this page an instruction',
    split: 'Split this page',
  })) {
    await user.command(command);
    await user.see('Show the cost');
    await shoot(name);
    if (name !== 'split') await user.click('Cancel');
  }
  await user.fill('Title of the new page', 'Upkeep');
  await driver.page.locator('.room-wiki-sections label').first().click();
  await user.click('Show the cost');
  await user.see('Estimated total');
  await shoot('split-cost');
  await driver.close();
  await model.close();
}

/** The example vault, built from the recorded replies. */
async function guideTour(browser, folder, { theme, ...viewport }) {
  const model = await startStandIn({ behave: (call) => ({ text: exampleReply(call) }) });
  const driver = await browser.open(viewport);
  const user = userOf(driver);
  const shoot = (name, part = 'html') =>
    driver.page.locator(part).screenshot({ path: `${folder}/${name}.png` });
  const settings = { provider: 'custom', baseUrl: model.url, model: 'recorded' };
  await driver.page.evaluate(`document.body.className = '${theme}'`);
  await user.call('write', {
    ...readNotes(),
    [DATA]: JSON.stringify({ ...settings, grouping: 'subjects', inputPrice: 2, outputPrice: 8 }),
  });
  await user.call('enable');
  await user.command('Build wiki');
  await user.see('Outline first');
  await shoot('preview', '.modal');
  await user.click('Outline first');
  await user.see('Writing takes');
  await shoot('outline', '.modal');
  await user.click('Write pages');
  await user.finished();
  await user.command('Open side panel');
  await user.see('Last build');
  await user.call('open', 'Wiki/Subjects/Kitchen (wiki).md');
  await user.see('The worktops are granite');
  await shoot('panel');
  await driver.close();
  await model.close();
}

async function main(folder = 'screenshots', only?: string) {
  const browser = await launchChromium();
  try {
    if (only === 'guide') return await guideTour(browser, folder, LOOKS.light);
    for (const [look, options] of Object.entries(LOOKS)) {
      if (only !== 'steering') await tour(browser, folder, look, options);
      await steeringTour(browser, folder, look, options);
    }
  } finally {
    await browser.close();
  }
}

void main(process.argv[2], process.argv[3]);
