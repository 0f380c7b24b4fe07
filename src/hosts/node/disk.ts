import * as fs from 'node:fs';
import { dirname, join, posix, sep } from 'node:path';
import { codeOf, isMissing } from './errors';

const TEMPORARY = /^\.room-wiki-(\d+)\.tmp$/;
const STEP_UP = sep === '/' ? /(?:^|\/)\.\.(?:\/|$)/ : /(?:^|[\\/])\.\.(?:[\\/]|$)/;

export function isAlive(processId: number): boolean {
  try {
    return processId > 0 && process.kill(processId, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** The files under one folder. No change is ever half made, and none is made outside the folder. */
export class DiskFolder {
  private readonly swept = new Set<string>();

  constructor(readonly root: string) {}

  /** The full path for a path from the root. */
  locate(path: string): string {
    if (STEP_UP.test(path)) throw new Error('it is outside the vault');
    return join(this.root, path);
  }

  /** The first symbolic link on the way to a path, the path itself included. */
  linkOnWayTo(path: string): string | undefined {
    return lineage(path).find((step) => this.inspect(step)?.isSymbolicLink());
  }

  /** Does not follow a symbolic link. */
  inspect(path: string): fs.Stats | undefined {
    try {
      return fs.lstatSync(this.locate(path), { throwIfNoEntry: false });
    } catch (error) {
      if (isMissing(error)) return undefined;
      throw error;
    }
  }

  read(path: string): Buffer | undefined {
    try {
      return fs.readFileSync(this.locate(path));
    } catch (error) {
      if (!isMissing(error)) throw error;
      // These are listed but cannot be opened, and must not pass for deleted.
      if (this.inspect(path)) throw new Error('it is a symbolic link that leads nowhere');
      if (path.includes('\uFFFD')) throw new Error('its name is not valid UTF-8');
      return undefined;
    }
  }

  /** For a file that is often missing: looking first saves making an error. */
  readText(path: string): string | undefined {
    return this.inspect(path) && this.read(path)?.toString();
  }

  /** `stillWanted` is asked at the last moment, once the new content is safely on the disk. */
  replace(path: string, content: string | Buffer, stillWanted = () => true): boolean {
    const target = this.changeable(path);
    return this.staged(target, content, (temporary) => {
      const mode = this.inspect(path)?.mode;
      if (mode !== undefined && mode !== fs.statSync(temporary).mode) fs.chmodSync(temporary, mode);
      if (!stillWanted()) return false;
      fs.renameSync(temporary, target);
      return true;
    });
  }

  /** Returns false if the path exists. Of two processes that try at once, one succeeds. */
  create(path: string, content: string): boolean {
    if (this.inspect(path)) return false;
    const target = this.changeable(path);
    return this.staged(target, content, (temporary) => {
      try {
        fs.linkSync(temporary, target);
      } catch {
        if (this.inspect(path)) return false;
        // FAT and some network drives have no hard links.
        fs.renameSync(temporary, target);
      }
      return true;
    });
  }

  /** Returns false if `to` exists. Removes the folders that the move leaves empty. */
  move(from: string, to: string): boolean {
    if (this.inspect(to)) return false;
    const [source, target] = [this.changeable(from), this.changeable(to)];
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.renameSync(source, target);
    for (const folder of lineage(from).slice(0, -1).reverse()) {
      try {
        fs.rmdirSync(this.locate(folder));
      } catch {
        break;
      }
    }
    return true;
  }

  remove(path: string): void {
    fs.rmSync(this.changeable(path), { force: true });
  }

  private changeable(path: string): string {
    const target = this.locate(path);
    const link = this.linkOnWayTo(path);
    if (link) throw new Error(`${link} is a symbolic link, and nothing is written through one`);
    // A rename would replace a read-only file without complaint.
    const existing = this.inspect(path);
    if (existing && (existing.mode & 0o222) === 0) throw new Error('the file is read-only');
    if (existing) fs.accessSync(target, fs.constants.W_OK);
    return target;
  }

  /** Writes the content to a hidden file beside the target, for `commit` to put in its place. */
  private staged(target: string, content: string | Buffer, commit: (path: string) => boolean) {
    const folder = dirname(target);
    const temporary = join(folder, `.room-wiki-${process.pid}.tmp`);
    if (!fs.existsSync(folder)) fs.mkdirSync(folder, { recursive: true });
    this.sweep(folder);
    try {
      fs.writeFileSync(temporary, content, { flag: 'wx', flush: true });
      return commit(temporary);
    } finally {
      if (fs.existsSync(temporary)) fs.unlinkSync(temporary);
    }
  }

  /** Removes what killed processes left staged. */
  private sweep(folder: string): void {
    if (this.swept.has(folder)) return;
    for (const name of fs.readdirSync(folder)) {
      const owner = Number(TEMPORARY.exec(name)?.[1]);
      if (owner === process.pid || (owner > 0 && !isAlive(owner))) {
        fs.rmSync(join(folder, name), { force: true });
      }
    }
    this.swept.add(folder);
  }
}

/** `a/b/c` gives `a`, `a/b` and `a/b/c`. */
function lineage(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === '.' || parent === '/' ? [path] : [...lineage(parent), path];
}
