import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';

const folders: string[] = [];
afterAll(() => folders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })));

/** A temporary folder with these files. It goes when the test file ends. */
export function folderWith(files: Record<string, string> = {}): string {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'room-wiki-')));
  folders.push(folder);
  put(folder, files);
  return folder;
}

export function put(folder: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), text);
  }
}

/** The text of every file under a folder, hidden ones too, by path. */
export function contents(...path: string[]): Record<string, string> {
  const folder = join(...path);
  if (!fs.existsSync(folder)) return {};
  const files = fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    files.sort().map((file) => [relative(folder, file), fs.readFileSync(file, 'utf8')]),
  );
}

export const wikiText = (vault: string) => Object.values(contents(vault, 'Wiki')).join('\n');

export const DATA = '.obsidian/plugins/room-wiki/data.json';

export const NOTES = {
  'Baking/Starter.md': 'Feed the starter every 12 hours with rye flour.\n',
  'Baking/Oven.md': 'Preheat the oven to 250 degrees for sourdough loaves.\n',
  'Garden/Tomatoes.md': 'Plant tomatoes 60 centimetres apart in full sun.\n',
};

/** An `Io` that records what is printed. */
export function recordingIo(overrides: any = {}) {
  const stream = (isTTY = false) => ({
    text: '',
    isTTY,
    write(text) {
      this.text += text;
    },
  });
  return {
    env: {},
    cwd: tmpdir(),
    packageFolder: tmpdir(),
    stdout: stream(),
    stderr: stream(overrides.isTTY),
    signal: new AbortController().signal,
    ...overrides,
  };
}

export async function until(condition: () => unknown) {
  const deadline = Date.now() + 60_000;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`This never came true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
