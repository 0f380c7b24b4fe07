import { join } from 'node:path';
import { defineConfig, globalIgnores } from 'eslint/config';
// A namespace, as in Obsidian's preset: ESLint wants the same object under one name.
import * as imports from 'eslint-plugin-import';
import obsidian from 'eslint-plugin-obsidianmd';
import typescript from 'typescript-eslint';

/** The parts of the core, as globs. Each may import only those before it. */
const CORE = [
  'host.*',
  'util/**',
  'messages/{message.ts,amounts.ts,catalogs.ts,en/**,translations/**}',
  '{errors,stored}.ts',
  'markdown/**',
  'text/**',
  'sources/**',
  'llm/**',
  '{settings,reports}.ts',
  'vector-store.*',
  'wiki/**',
  'messages/{report,traffic}.*',
  'compile/**',
  'search/**',
  'ask/**',
  'check/**',
  'index.*',
];

/** The same for the parts of compile/. */
const STEPS = [
  '{run,analysis,chronology}.ts',
  'repair/**',
  'read/**',
  'diff/**',
  'request/**',
  'layout/**',
  'verify/**',
  'first-release/**',
  'plan/**',
  'update/**',
  'assign.*',
  'write/**',
  'steer/**',
  'lists/**',
  'report/**',
  '{embed,gate,grouping,pictures,whole-wiki}.ts',
  'open-build.*',
  'review/**',
  'opt-out.*',
  '{clean-up,commit}.ts',
  'rounds.*',
  '{build,preview}.ts',
  'operations/**',
];

const PLUGIN = '{main.ts,hosts/obsidian/**}';
const ON_NODE = 'hosts/{cli/**,mcp/**,node/**,library.ts}';

const inSrc = (glob) => join(import.meta.dirname, 'src', glob);
const forbid = (importers, imported, message, except = []) => ({
  target: inSrc(importers),
  from: inSrc(imported),
  except: except.map(inSrc),
  message,
});

/** A part of `whole` that is not listed can be imported by none of those that are. */
const inOrder = (whole, parts) =>
  parts.map((part, i) =>
    forbid(part, whole, 'Imports run one way: see eslint.config.mjs.', parts.slice(0, i + 1)),
  );

const zones = [
  ...inOrder('**', CORE),
  ...inOrder(
    'compile/**',
    STEPS.map((step) => `compile/${step}`),
  ),
  forbid('wiki/**', 'llm/**', 'Pages know nothing of the model.'),
  forbid('{main.ts,hosts/**}', '**', 'Hosts reach the core through index.ts.', [
    'index.*',
    'hosts/**',
  ]),
  forbid(PLUGIN, ON_NODE, 'The plugin runs without Node.'),
  forbid(ON_NODE, PLUGIN, 'Only the plugin runs in Obsidian.'),
];

const unusedVariables = ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }];

export default defineConfig(
  globalIgnores(['main.js', 'dist/', 'coverage/', 'demo*/', 'examples/', 'tests/fixtures/']),
  {
    files: ['src/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { import: imports },
    settings: {
      'import/parsers': { '@typescript-eslint/parser': ['.ts'] },
      'import/resolver': { node: { extensions: ['.ts'] } },
    },
    rules: {
      'import/no-cycle': ['error', { ignoreExternal: true }],
      'import/no-restricted-paths': ['error', { zones }],
    },
  },
  {
    // Everything that ends up in main.js.
    files: ['src/**/*.ts'],
    ignores: [`src/${ON_NODE}`],
    extends: [obsidian.configs.recommended],
    // Setting definitions need Obsidian 1.13, which is past our minAppVersion.
    rules: { 'obsidianmd/settings-tab/prefer-setting-definitions': 'off' },
  },
  {
    files: ['src/**/*.ts'],
    ignores: [`src/${ON_NODE}`],
    rules: { 'import/no-nodejs-modules': 'error' },
  },
  {
    files: ['src/**/*.ts'],
    ignores: [`src/${PLUGIN}`],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            { regex: '^(obsidian$|@codemirror/)', message: 'Only the plugin imports Obsidian.' },
          ],
        },
      ],
    },
  },
  {
    files: ['src/**/*.ts'],
    ignores: ['src/util/scheduler.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        { property: 'yieldToUi', message: 'Yield through util/scheduler.ts.' },
      ],
    },
  },
  {
    files: CORE.map((part) => `src/${part}`),
    rules: {
      'no-restricted-globals': [
        'error',
        ...['fetch', 'setTimeout', 'setInterval', 'window', 'document', 'Buffer', 'process'].map(
          (name) => ({ name, message: 'The core gets files, HTTP and time from its Host.' }),
        ),
      ],
    },
  },
  {
    files: [`src/${ON_NODE}`],
    extends: [typescript.configs.recommendedTypeChecked],
    rules: { '@typescript-eslint/no-unused-vars': unusedVariables },
  },
  {
    files: ['{tests,bench,scripts}/**/*.{ts,mjs}', '*.mjs'],
    extends: [typescript.configs.recommended],
    rules: { '@typescript-eslint/no-unused-vars': unusedVariables },
  },
  {
    files: ['tests/**'],
    rules: { '@typescript-eslint/no-explicit-any': 'off' },
  },
);
