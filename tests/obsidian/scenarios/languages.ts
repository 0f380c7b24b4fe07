import { catalogs } from '../../../src/messages/catalogs';
import { LANGUAGES } from '../../../src/messages/message';
import type { Stage } from '../../support/obsidian/stage';

export function languages(stage: Stage) {
  async function launchIn(language, settings = {}) {
    await stage.driver.call('setLanguage', language);
    return stage.launch(settings);
  }

  test.each(LANGUAGES.slice(1))(
    'the commands, the preview and the settings are in %s',
    async (language) => {
      const words = catalogs[language];
      const user = await launchIn(language);
      expect(Object.values(words)).toEqual(expect.arrayContaining(await user.call('commands')));
      await user.command(words['command-build']);
      await user.see(words['preview-total']);
      await user.click(words.cancel);
      await user.call('openSettings');
      await user.fill(words['field-batchSize'], '30');
      await user.see(words['rule-whole'].replace('{min}', '1').replace('{max}', '25'));
      await user.see(words['settings-translated']);
    },
  );

  test("a build's summary and its failures are translated, and English notes get English pages", async () => {
    const user = await launchIn('de');
    stage.model.intercept = () => ({ status: 401, body: '{}' });
    await user.command('Wiki erstellen');
    await user.click('Erstellen');
    await user.see(/hat den API-Schlüssel abgelehnt|braucht einen API-Schlüssel/, '.notice');
    await user.see('Wiki mit Fehlern erstellt', '.status-bar');
    stage.model.intercept = undefined;
    await user.click('Wiederholen');
    await user.click('Erstellen');
    await user.see(/\d+ Seiten erstellt.* Passagen: \d+ eingearbeitet/, '.notice');
    const pages = Object.values(await user.pages()).join();
    expect(pages).toContain('## Related pages');
    expect(pages).not.toMatch(/Seiten|Schlüssel/);
  });

  test('any other language gets English', async () => {
    const user = await launchIn('pt-BR');
    expect(await user.call('commands')).toContain('Build wiki');
  });
}
