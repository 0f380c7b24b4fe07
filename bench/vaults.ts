import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { walk } from '../src/hosts/node/walk';

/** Text by path. */
export type Notes = Map<string, string>;

/** The Markdown files of a vault, without the pages of a wiki that it may already have. */
export function readNotes(vault: string): Notes {
  const paths = walk(vault).files.map(({ path }) => path);
  return new Map(
    paths
      .filter((path) => path.endsWith('.md'))
      .sort()
      .map((path) => [path, readFileSync(join(vault, path), 'utf8')] as const)
      .filter(([, text]) => !/^room-wiki-id:/m.test(text)),
  );
}

export function writeNotes(vault: string, notes: Notes): void {
  for (const [path, text] of notes) {
    mkdirSync(dirname(join(vault, path)), { recursive: true });
    writeFileSync(join(vault, path), text);
  }
}

export function sizeOf(notes: Notes): number {
  return [...notes.values()].reduce((sum, text) => sum + text.length, 0);
}

/** Links, URLs, the line that opens a code block and the names of properties, or else a long word. */
const KEPT_OR_WORD = /(\[\[.*?\]\]|\]\(.*?\)|https?:\S+|^\s*```.*|^\w+:)|[a-z]{5,}/gm;

/**
 * Every room `times` as large. Each copy of a note keeps its length and structure, but shifts the
 * letters of its long words, so that no work is saved on repeated text.
 */
export function multiplied(notes: Notes, times: number): Notes {
  const all = new Map(notes);
  for (let copy = 1; copy < times; copy++) {
    const shift = (letter: string, i: number) =>
      String.fromCharCode(
        97 + ((letter.charCodeAt(0) - 97 + copy + i * Math.floor(copy / 26)) % 26),
      );
    for (const [path, text] of notes) {
      const changed = text.replace(KEPT_OR_WORD, (word, kept) => kept ?? word.replace(/./g, shift));
      all.set(path.replace(/\.md$/, ` (${copy}).md`), changed);
    }
  }
  return all;
}

const SYLLABLES = [...'bdfgklmnprstvz'].flatMap((first) =>
  [...'aeiou'].map((last) => first + last),
);
const FILLERS = 'the a of to and in is with for when that it on by from'.split(' ');

/**
 * The same `count` notes every time, of about 900 characters, in rooms of very different sizes.
 * Notes on one subject share words, and hold numbers, code, lists, tags and links.
 */
export function generated(count: number): { notes: Notes; questions: string[] } {
  let seed = 1;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const below = (limit: number) => Math.floor(random() * limit);
  const many = <T>(length: number, make: () => T) => Array.from({ length }, make);
  // Early items are the likeliest, as with real words and real folders.
  const pick = <T>(items: T[]) => items[Math.floor(random() ** 2 * items.length)] as T;
  const word = () => many(2 + below(3), () => SYLLABLES[below(SYLLABLES.length)]).join('');
  const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

  const common = many(3000, word);
  const roomCount = Math.ceil(Math.sqrt(count) / 3);
  const rooms = many(roomCount, () => ({
    folder: capital(word() + word()),
    subjects: many(Math.ceil(count / roomCount / 15), () => many(20, word)),
  }));

  const notes: Notes = new Map();
  const questions: string[] = [];
  const paths: string[] = [];
  while (notes.size < count) {
    const { folder, subjects } = pick(rooms);
    const subject = pick(subjects);
    const words = (length: number) =>
      many(length, () => pick([FILLERS, subject, common][below(3)] ?? [])).join(' ');
    const fact = () => ['', '', ` ${below(5000)}`, ` \`${pick(subject)}()\``][below(4)];
    const sentence = () => `${capital(words(4 + below(5)))}${fact()} ${words(3 + below(5))}.`;
    const title = capital(`${subject[0]} ${pick(subject)} ${word()}`);
    const blocks = [
      `---\ntags: [${subject[0]}]\n---\n# ${title}`,
      ...many(2 + below(3), () => many(2 + below(3), sentence).join(' ')),
      below(2) ? many(3, () => `- ${sentence()}`).join('\n') : '',
      below(2) ? `\`\`\`sh\n${words(4)} --${word()}\n\`\`\`` : '',
      paths.length > 0 && below(4) === 0 ? `See [[${paths[below(paths.length)]}]].` : '',
    ];
    notes.set(`${folder}/${title}.md`, `${blocks.filter(Boolean).join('\n\n')}\n`);
    paths.push(`${folder}/${title}`);
    if (questions.length < 50) questions.push(`What is ${pick(subject)} ${words(7)}?`);
  }
  return { notes, questions };
}
