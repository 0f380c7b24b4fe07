import { say } from '../../../src/messages/message';
import { settingsSchema } from '../../../src/settings';
import type { Stage } from '../../support/obsidian/stage';
import { DATA } from '../../support/obsidian/user';

export function settings(stage: Stage) {
  test('every setting has a control, and changes are saved as they are made', async () => {
    const user = await stage.launch({ fromNewerVersion: 1, timeout: 30 });
    await user.call('openSettings');
    for (const name of Object.keys(settingsSchema.shape).filter((name) => name !== 'read')) {
      expect(await user.call('value', say(`field-${name}` as any))).toBeDefined();
    }
    await user.click('Canvases');
    await user.click('PDFs');
    await user.fill('Batch size', '5');
    await user.fill('Timeout', '');
    await user.fill('Style', 'Terse.');
    await user.click('Copy tags');
    await user.select('Planning', 'sample');
    await user.fill('Source folders', 'gard');
    await user.click('Garden');
    for (const pattern of ['a, b/**', 'Private']) {
      await user.fill('Exclusions', pattern);
      await user.press('Exclusions', 'Enter');
    }
    await user.click('Remove Private');

    const saved = await user.settings();
    expect(saved).toMatchObject({
      batchSize: 5,
      style: 'Terse.',
      pageTags: false,
      read: ['pdf', 'canvas'],
      planning: 'sample',
      sourceFolders: ['Garden'],
      exclusions: ['a, b/**'],
      fromNewerVersion: 1,
    });
    expect(saved).not.toHaveProperty('timeout');
  });

  test('each provider keeps its address and model, and each model its prices', async () => {
    const user = await stage.launch({ inputPrice: 1, outputPrice: 2, contextWindow: 8192 });
    const shown = (...names) => Promise.all(names.map((name) => user.call('value', name)));
    await user.call('openSettings');
    await user.fill('Model', 'another');
    expect(await shown('Input price', 'Output price')).toEqual(['', '']);
    await user.fill('Input price', '7');

    await user.select('Provider', 'groq');
    expect(await shown('Base URL', 'Model', 'Input price', 'Context window')).toEqual([
      '',
      '',
      '',
      '',
    ]);
    await user.call('syncSettings');
    await user.select('Provider', 'custom');
    expect(await shown('Base URL', 'Model', 'Input price', 'Context window')).toEqual([
      stage.model.url,
      'another',
      '7',
      '8192',
    ]);
    await user.fill('Model', 'stand-in');
    expect(await user.settings()).toMatchObject({ inputPrice: 1, outputPrice: 2 });
  });

  test('the model list shows chat models with their prices', async () => {
    const pricing = { prompt: '0.00000005', completion: '0.0000025' };
    const data = [{ id: 'priced', pricing }, { id: 'text-embedding-3-small' }];
    stage.model.intercept = () => ({ body: { data } });
    const user = await stage.launch();
    await user.call('openSettings');
    await user.fill('Model', '');
    expect(await user.see('priced', '.suggestion-container')).toBe(
      'priced $0.05 in, $2.50 out per million tokens',
    );
  });

  test('extra headers are kept like a key, and go to their host alone', async () => {
    const user = await stage.launch();
    await user.call('openSettings');
    await user.fill('Extra headers', 'no colon');
    await user.see('Name: value', '.room-wiki-error');
    await user.fill('Extra headers', 'X-Gateway-Token: hunter2');
    await user.click('Test connection');
    await user.see('answered', '.room-wiki-success');
    expect(stage.model.calls[0].headers['x-gateway-token']).toBe('hunter2');
    await user.fill('Base URL', 'https://models.invalid/v1');
    expect(await user.call('value', 'Extra headers')).toBe('');
    expect(JSON.stringify(await user.call('files'))).not.toContain('hunter2');
  });

  test('what was said about the fields goes when they change', async () => {
    const user = await stage.launch(null);
    await user.command('Build wiki');
    await user.select('Provider', 'custom');
    await user.fill('Base URL', stage.model.url);
    await user.click('Test connection');
    await user.see('Choose a model first.');
    await user.click('Choose rooms');
    await user.see('Choose a model, or merge without one.');
    await user.fill('Model', 'stand');
    await user.click('stand-in');
    expect(await user.call('text', '.modal')).not.toContain('Choose a model');

    for (const [field, value] of [
      ['API key', 'sk-new'],
      ['Model', 'another'],
      ['Base URL', `${stage.model.url}/`],
    ]) {
      await user.click('Test connection');
      await user.see('answered');
      await user.fill(field, value);
      expect(await user.call('text', '.modal')).not.toContain('answered');
    }
  });

  test('Enter submits the key, once there is one', async () => {
    const user = await stage.launch({ provider: 'openai', baseUrl: '' });
    await user.command('Build wiki');
    await user.press('API key', 'Enter');
    await user.fill('API key', 'sk-second-device');
    await user.press('API key', 'Enter');
    await user.see('Before building');
  });

  test('a source folder in the wrong case finds its notes', async () => {
    const user = await stage.launchBuilt({ sourceFolders: ['cycling'] });
    expect(Object.keys(await user.pages('topic'))).toEqual([
      expect.stringContaining('Wiki/Cycling/'),
    ]);
    await user.call('openSettings');
    await user.see('cycling 5 notes');
  });

  test('a bad value is explained in place, and the earlier one stays', async () => {
    const user = await stage.launch({ batchSize: 10 });
    await user.call('openSettings');
    await user.fill('Batch size', '3');
    await user.fill('Batch size', '30');
    await user.see('Batch size must be a whole number from 1 to 25.', '.room-wiki-error');
    await user.fill('Wiki folder', '../Elsewhere');
    await user.see('Wiki folder must be a folder inside the vault', '.room-wiki-error');
    expect(await user.settings()).toMatchObject({ batchSize: 10, wikiFolder: 'Wiki' });
  });

  test('a key belongs to one host, and plain HTTP to another computer is warned of', async () => {
    const user = await stage.launch();
    await user.call('openSettings');
    await user.fill('API key', 'sk-local');
    expect(await user.call('text', '.room-wiki-warning')).toBe('');

    await user.fill('Base URL', 'http://models.invalid/v1');
    expect(await user.call('value', 'API key')).toBe('');
    await user.fill('API key', 'sk-remote');
    await user.see('plain HTTP', '.room-wiki-warning');

    await user.fill('Base URL', stage.model.url);
    stage.model.behave = () => ({ status: 401 });
    await user.click('Test connection');
    await user.see('key', '.room-wiki-error');
    expect(stage.model.calls.map(({ headers }) => headers.authorization)).toEqual([
      'Bearer sk-local',
    ]);
    expect(Object.values(await user.call('secrets'))).toEqual(['sk-local', 'sk-remote']);
  });

  test.each([{ exclusions: 'Garden' }, { sourceFolders: 'Baking' }, { provider: 'olama' }])(
    'with the damaged %j, nothing is sent until the model is chosen again',
    async (damage) => {
      const user = await stage.launch({ ...damage, firstRunDone: true, previewAbove: 100 });
      await user.command('Build wiki');
      // With the limits lost, not even merged pages are made unasked.
      if (!damage.provider) await user.click('Build');
      expect(await user.finished()).toContain('choose the model again');
      expect(stage.model.requests).toEqual([]);

      await user.call('openSettings');
      await user.fill('Model', 'stand-in');
      expect(await user.settings()).toMatchObject({ model: 'stand-in' });
    },
  );

  test('damaged settings fall back field by field, also when they arrive by sync', async () => {
    const user = await stage.launch({ batchSize: 99, wikiFolder: 'Pages' });
    await user.see('The saved setting “Batch size” must be a whole number from 1 to 25', '.notice');
    await user.call('openSettings');
    expect(await user.call('value', 'Batch size')).toBe('25');
    expect(await user.call('value', 'Wiki folder')).toBe('Pages');

    await user.call('write', { [DATA]: '{"batchSize": ' });
    await user.call('syncSettings');
    await user.see('The saved settings could not be read', '.notice');
  });
}
