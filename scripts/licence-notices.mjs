import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice)(?!.*\.[cm]?[jt]s\b)/i;

/**
 * An esbuild plugin that ends a bundle with the licences of the packages in it. They go in the
 * file itself, because Obsidian downloads no other file along with a plugin.
 */
export const licenceNotices = {
  name: 'licence-notices',
  setup(build) {
    const root = build.initialOptions.absWorkingDir;
    build.initialOptions.metafile = true;
    build.onEnd(({ metafile }) => {
      for (const [bundle, { inputs }] of Object.entries(metafile?.outputs ?? {})) {
        const files = Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0);
        const notices = [...foldersByPackage(files)].map((entry) => noticeOf(root, ...entry));
        const text = ['This file contains the following packages.', ...notices.sort()].join('\n\n');
        appendFileSync(resolve(root, bundle), `\n/*!\n${text.replaceAll('*/', '* /')}\n*/\n`);
      }
    });
  },
};

/** Code that a package took from another has its licence in its own subfolder. */
function foldersByPackage(files) {
  const packages = new Map();
  for (const file of files) {
    const home = PACKAGE_FOLDER.exec(file)?.[0];
    if (!home) continue;
    if (!packages.has(home)) packages.set(home, new Set([home]));
    for (let folder = posix.dirname(file); folder !== home; folder = posix.dirname(folder)) {
      packages.get(home).add(folder);
    }
  }
  return packages;
}

function noticeOf(root, home, folders) {
  const read = (...path) => readFileSync(resolve(root, ...path), 'utf8').trim();
  const { name, version, license } = JSON.parse(read(home, 'package.json'));
  const texts = [...folders].flatMap((folder) =>
    readdirSync(join(root, folder))
      .filter((file) => LICENCE_FILE.test(file))
      .map((file) => read(folder, file)),
  );
  if (texts.length === 0) throw new Error(`${name} is bundled, but has no licence file.`);
  return [`--- ${name} ${version} (${license}) ---`, ...texts].join('\n\n');
}
