import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice)(?!.*\.[cm]?[jt]s\b)/i;
const INTRO = 'This file contains the following packages.';
/** The terms of the MIT licence, which follow each package's own copyright lines. */
const MIT_TERMS =
  /Permission is hereby granted, free of charge[^]*?DEALINGS\s+IN\s+THE\s+SOFTWARE\./;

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
        const text = [INTRO, ...withTermsOnce(notices.sort())].join('\n\n');
        appendFileSync(resolve(root, bundle), `\n/*!\n${text.replaceAll('*/', '* /')}\n*/\n`);
      }
    });
  },
};

/** Terms that an earlier package has word for word are printed only there. */
function withTermsOnce(notices) {
  const printed = new Map();
  return notices.map((notice) =>
    notice.replace(MIT_TERMS, (terms) => {
      const words = terms.replace(/\W+/g, ' ');
      if (printed.has(words)) return `[The terms are those given for ${printed.get(words)} above.]`;
      printed.set(words, notice.split(' ')[1]);
      return terms;
    }),
  );
}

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
  const read = (...path) =>
    readFileSync(resolve(root, ...path), 'utf8')
      .trim()
      .replace(/^[ \t]+/gm, '');
  const { name, version, license } = JSON.parse(read(home, 'package.json'));
  const texts = [...folders].flatMap((folder) =>
    readdirSync(join(root, folder))
      .filter((file) => LICENCE_FILE.test(file))
      .map((file) => read(folder, file)),
  );
  if (texts.length === 0) throw new Error(`${name} is bundled, but has no licence file.`);
  return [`--- ${name} ${version} (${license}) ---`, ...texts].join('\n\n');
}
