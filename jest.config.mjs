const ESM_ONLY = [
  'stemmer',
  'unpdf',
  'node-diff3',
  'string-width',
  'strip-ansi',
  'ansi-regex',
  'get-east-asian-width',
];

export default {
  roots: ['<rootDir>/src', '<rootDir>/tests'],
  testMatch: ['<rootDir>/tests/**/*.test.ts'],
  testTimeout: 120_000,
  // Jest's default leaves a core idle, which on two doubles the time.
  maxWorkers: '100%',
  transform: {
    '\\.ts$': [
      'ts-jest',
      {
        tsconfig: {
          module: 'commonjs',
          moduleResolution: 'node10',
          target: 'ES2022',
          isolatedModules: true,
          esModuleInterop: true,
          resolveJsonModule: true,
        },
      },
    ],
    '\\.m?js$': '<rootDir>/scripts/jest-esm-transform.mjs',
  },
  // The package offers this file to `import` only.
  moduleNameMapper: { '^unpdf/pdfjs$': '<rootDir>/node_modules/unpdf/dist/pdfjs.mjs' },
  transformIgnorePatterns: [`/node_modules/(?!(${ESM_ONLY.join('|')})/)`],
  collectCoverageFrom: ['src/**/*.ts'],
  coverageReporters: ['text-summary', 'json-summary'],
  coverageThreshold: { global: { lines: 85 } },
};
