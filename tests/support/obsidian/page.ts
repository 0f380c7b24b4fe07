// The script of the test page. It loads main.js as Obsidian does, with a `require` of its own.
import * as state from '@codemirror/state';
import * as view from '@codemirror/view';
import * as obsidian from './api';
import { TestHost } from './test-host';

const MODULES = { obsidian, '@codemirror/state': state, '@codemirror/view': view };

function provide(name) {
  if (!(name in MODULES)) throw new Error(`A plugin on a phone cannot require ${name}.`);
  return MODULES[name];
}

Object.assign(window, {
  install(source) {
    const module: any = { exports: {} };
    new Function('require', 'module', 'exports', source)(provide, module, module.exports);
    Object.assign(window, { testHost: new TestHost(module.exports.default) });
  },
});
