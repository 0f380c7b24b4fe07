// Preloaded into the CLI. It kills the process when the page numbered KILL_ON_PAGE has been
// written to its temporary file, and is about to be put in place.
import fs from 'node:fs';

let pages = 0;
for (const name of ['linkSync', 'renameSync']) {
  const original = fs[name];
  fs[name] = (from, to) => {
    if (/[\\/]Wiki[\\/]/.test(to) && ++pages === Number(process.env.KILL_ON_PAGE)) {
      process.kill(process.pid, 'SIGKILL');
    }
    return original(from, to);
  };
}
