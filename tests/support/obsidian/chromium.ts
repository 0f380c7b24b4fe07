import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { bundles, ROOT } from './bundles';
import { nativeRequest, type Driver } from './user';

const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
}

export async function launchChromium() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('Chromium was not found on PATH.');
  const { page: script, plugin } = bundles();
  const css = [join(__dirname, 'theme.css'), join(ROOT, 'styles.css')].map((path) =>
    readFileSync(path, 'utf8'),
  );
  const html = `<!doctype html><meta charset="utf-8"><style>${css.join('')}</style><body class="theme-light">`;
  // A port of its own makes every request to a model a cross-origin one, as in Obsidian.
  const server = createServer((_, response) =>
    response.setHeader('content-type', 'text/html').end(html),
  );
  const browser = await chromium.launch({ executablePath, args: QUIET });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));

  return {
    async open(viewport = { width: 1100, height: 720 }): Promise<Driver & { page: Page }> {
      const page = await browser.newPage({ viewport });
      const errors: unknown[] = [];
      page.on('pageerror', (error) => errors.push(error));
      await page.exposeFunction('nativeRequest', nativeRequest);
      await page.goto(`http://127.0.0.1:${(server.address() as any).port}/`);
      await page.addScriptTag({ content: script });
      await page.evaluate((source) => (window as any).install(source), plugin);
      return { ...driverOf(page), page, errors };
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

function driverOf(page: Page): Omit<Driver, 'errors'> {
  const call = (method, ...args) =>
    page.evaluate(([method, args]) => (window as any).testHost[method](...args), [method, args]);
  return {
    call,
    async act(name, action, value) {
      const found = await page.evaluateHandle((name) => (window as any).testHost.find(name), name);
      const element = found.asElement();
      if (!element) throw new Error(`No control is named ${name} in: ${await call('text')}`);
      if (action === 'click') await element.click({ timeout: 5000 });
      else if (action === 'select') await element.selectOption(value!);
      else await element[action](value!);
    },
    close: () => page.close(),
  };
}
