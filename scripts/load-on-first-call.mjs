/**
 * An esbuild plugin for libraries that take long to set up and that many runs never call. Each is
 * given with the one function that we import from it, and starts when that is first called.
 */
export const loadOnFirstCall = (libraries) => ({
  name: 'load-on-first-call',
  setup(build) {
    const namespace = 'first-call';
    const filter = new RegExp(`^(?:${Object.keys(libraries).join('|')})$`);
    build.onResolve({ filter, namespace: 'file' }, ({ path }) => ({ path, namespace }));
    build.onLoad({ filter, namespace }, ({ path }) => ({
      contents: `const call = (...args) => require('${path}').${libraries[path]}(...args);
        export { call as ${libraries[path]} };`,
      resolveDir: build.initialOptions.absWorkingDir,
    }));
  },
});
