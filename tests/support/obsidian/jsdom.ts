import { protectProperties } from 'jest-util';
import { JSDOM, VirtualConsole } from 'jsdom';
import { bundles } from './bundles';
import { nativeRequest, type Driver } from './user';

/** What every web view has and jsdom lacks. `fetch` stays missing, as if CORS blocked every call. */
const WEB_GLOBALS = {
  TextEncoder,
  TextDecoder,
  Headers,
  Request,
  Response,
  ReadableStream,
  MessageChannel,
};

function openWindow() {
  const errors: unknown[] = [];
  const virtualConsole = new VirtualConsole().on('jsdomError', (error) => errors.push(error));
  const { window } = new JSDOM('', { runScripts: 'outside-only', virtualConsole });
  return { window: Object.assign(window, { nativeRequest }), errors };
}

/** Makes a window this test file's own, for code that jest loads itself. */
export function useWindow() {
  const { window, errors } = openWindow();
  const globals = { window, document: window.document, Event: window.Event };
  // After a test file, jest takes its globals apart, while jsdom still uses them.
  for (const value of Object.values(globals)) protectProperties(value, [], 0);
  Object.assign(globalThis, globals);
  return { window, errors };
}

/** Runs the source, so that coverage counts. The test file must mock `obsidian` with api.ts. */
export async function openSource(): Promise<Driver> {
  const { TestHost } = await import('./test-host');
  const { default: Plugin } = await import('../../../src/main');
  const { window, errors } = useWindow();
  return driverOf(window, new TestHost(Plugin), errors);
}

/** Runs the built main.js in a context of its own, which has none of Node's globals. */
export async function openBundle(): Promise<Driver> {
  const { window, errors } = openWindow();
  Object.assign(window, WEB_GLOBALS).eval(bundles().page);
  window.install(bundles().plugin);
  return driverOf(window, window.testHost, errors);
}

function driverOf(window, testHost, errors): Driver {
  return {
    errors,
    call: async (method, ...args) =>
      JSON.parse(JSON.stringify({ it: await testHost[method](...args) })).it,
    async act(name, action, value) {
      const element = testHost.find(name);
      if (!element) throw new Error(`No control is named ${name} in: ${testHost.text()}`);
      element.focus();
      if (action === 'click') return element.click();
      if (action === 'press') {
        return element.dispatchEvent(
          new window.KeyboardEvent('keydown', { key: value, bubbles: true }),
        );
      }
      element.value = value;
      element.dispatchEvent(
        new window.Event(action === 'fill' ? 'input' : 'change', { bubbles: true }),
      );
    },
    async close() {
      testHost.close();
      window.close();
    },
  };
}
