import { defineConfig, globalIgnores } from 'eslint/config';
import obsidian from 'eslint-plugin-obsidianmd';
import typescript from 'typescript-eslint';

/** Imports run one way. Each part of src/ is listed with the parts that it must not reach. */
const HOSTS = ['obsidian', 'cli', 'main'];
const OUT_OF_REACH = {
  'src/*.ts': ['notes', 'llm', 'wiki', 'compile', ...HOSTS],
  'src/notes/**': ['llm', 'wiki', 'compile', ...HOSTS],
  'src/llm/**': ['wiki', 'compile', ...HOSTS],
  'src/wiki/**': ['llm', 'compile', ...HOSTS],
  'src/compile/**': HOSTS,
  'src/obsidian/**': ['cli'],
  'src/main.ts': ['cli'],
  'src/cli/**': ['obsidian', 'main'],
};

const importDirection = Object.entries(OUT_OF_REACH).map(([files, parts]) => ({
  files: [files],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^${files.endsWith('.ts') ? '\\./' : '(\\.\\./)+'}(${parts.join('|')})(/|$)`,
            message: 'Imports run one way: hosts → compile → llm, wiki → notes.',
          },
          ...(parts.includes('obsidian')
            ? [{ regex: '^(obsidian$|@codemirror/)', message: 'Only the plugin imports Obsidian.' }]
            : []),
        ],
      },
    ],
  },
}));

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
    ignores: ['src/cli/**'],
    extends: [obsidian.configs.recommended],
    // Setting definitions need Obsidian 1.13, which is past our minAppVersion.
    rules: { 'obsidianmd/settings-tab/prefer-setting-definitions': 'off' },
  },
  {
    files: ['src/{notes,llm,wiki,compile}/**/*.ts'],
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
    files: ['src/cli/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    rules: { '@typescript-eslint/no-unused-vars': unusedVariables },
  },
  importDirection,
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
