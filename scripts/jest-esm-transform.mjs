import { transformSync } from 'esbuild';

/** Lets jest require the dependencies that ship only as ES modules. */
export default {
  process: (source) => ({ code: transformSync(source, { format: 'cjs' }).code }),
};
