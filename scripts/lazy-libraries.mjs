/** Libraries that take long to load, and that many runs never call. */
const IMPORTED_LATE = ['chrono-node/en', 'https-proxy-agent'];
/** These are imported at the start, each for one function, and load when that is first called. */
const CALLED_LATE = { 'picomatch/posix': 'default', 'string-width': 'default', yaml: 'parse' };

const ALL = [...IMPORTED_LATE, ...Object.keys(CALLED_LATE)];
const fileOf = (library) => library.split('/')[0];

/** For the build of dist/lazy/. */
export const lazyEntryPoints = ALL.map((library) => ({ in: library, out: fileOf(library) }));

/** An esbuild plugin that makes a bundle in dist/ take these libraries from dist/lazy/. */
export const lazyLibraries = {
  name: 'lazy-libraries',
  setup(build) {
    const filter = new RegExp(`^(?:${ALL.join('|')})$`);
    build.onResolve({ filter }, ({ path }) =>
      path in CALLED_LATE
        ? { path, namespace: 'called-late' }
        : { path: `./lazy/${fileOf(path)}`, external: true },
    );
    build.onLoad({ filter, namespace: 'called-late' }, ({ path }) => ({
      contents: `let library;
        const call = (...args) => {
          library ??= require('./lazy/${fileOf(path)}');
          return (library.${CALLED_LATE[path]} ?? library)(...args);
        };
        export { call as ${CALLED_LATE[path]} };`,
    }));
  },
};
