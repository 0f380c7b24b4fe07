import { defineConfig, globalIgnores } from 'eslint/config';
import obsidian from 'eslint-plugin-obsidianmd';
import typescript from 'typescript-eslint';

const unusedVariables = ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }];

export default defineConfig(
  globalIgnores(['main.js', 'dist/', 'coverage/', 'demo/', 'examples/', 'tests/fixtures/']),
  {
    files: ['src/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    // Everything that ends up in main.js.
    files: ['src/**/*.ts'],
    ignores: ['src/hosts/{cli,node}/**'],
    extends: [obsidian.configs.recommended],
    // Setting definitions need Obsidian 1.13, which is past our minAppVersion.
    rules: { 'obsidianmd/settings-tab/prefer-setting-definitions': 'off' },
  },
  {
    files: ['src/{util,markdown,text,sources,llm,wiki,compile,search,ask,check,messages}/**/*.ts'],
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
    files: ['src/hosts/{cli,node}/**/*.ts'],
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
