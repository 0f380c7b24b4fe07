// `npm install -g <git URL>` prepares a temporary clone with a second npm, which inherits `-g` and
// so links the clone into the global folder. The first npm would unpack the package through that
// link, and then delete it along with the clone. This puts a real folder back in the link's place.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const { env, platform } = process;
const root = dirname(import.meta.dirname);
const isInnerNpm = env._PACOTE_NO_PREPARE_ !== undefined;

if (basename(root).startsWith('git-clone') && env.npm_config_global_prefix && !isInnerNpm) {
  const modules = platform === 'win32' ? 'node_modules' : 'lib/node_modules';
  const place = join(env.npm_config_global_prefix, modules, 'room-wiki');
  const isLink = lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && existsSync(place) && realpathSync(place) === realpathSync(root)) {
    unlinkSync(place);
    mkdirSync(place);
  }
}
