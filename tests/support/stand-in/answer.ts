import { ASK_PROMPT, NOT_IN_NOTES, REWRITE_PROMPT } from '../../../src/ask/prompts';
import {
  CHECK_PROMPT,
  JOIN_PROMPT,
  PLAN_PROMPT,
  WRITE_PROMPT,
} from '../../../src/compile/request/prompts';
import { NameIndex } from '../../../src/text/names';
import { isNegated, termsOf } from '../../../src/text/terms';

interface SentPassage {
  id: string;
  exhibit: boolean;
  text: string;
}

interface SentNote {
  name: string;
  passages: SentPassage[];
}

const NOTES_PER_SECTION = 4;

/** What the stand-in model replies. It extracts from the request, and knows nothing else. */
export function answer(system: string, user: string): string {
  if (system.startsWith(PLAN_PROMPT)) return plan(user);
  if (system.startsWith(JOIN_PROMPT)) return '{"renamed":[]}';
  if (system.startsWith(WRITE_PROMPT)) return write(user);
  if (system.startsWith(REWRITE_PROMPT)) {
    return JSON.stringify({
      terms: between(user, 'question'),
      subjects: [],
      from: '',
      to: '',
      tasks: false,
    });
  }
  if (system.startsWith(CHECK_PROMPT)) return check(user);
  if (system.startsWith(ASK_PROMPT)) return ask(user);
  return 'OK';
}

function plan(user: string): string {
  const [, room, wanted] = /^Room: (.*)\nTopics wanted: about (\d+)/.exec(user) ?? [];
  const offers = between(user, 'topics')
    .split(/^- /m)
    .slice(1)
    .map((offer) => ({
      title: offer.split('\n')[0],
      isSubject: /^ {2}Subject/m.test(offer),
      names: [
        offer.split('\n')[0],
        ...(/^ {2}Also called: (.*)/m.exec(offer)?.[1].split(', ') ?? []),
      ],
    }));
  const notes = [...user.matchAll(/<note id="([^"]+)" name="(.*?)"[^>]*>([^]*?)<\/note>/g)].map(
    ([, id, name, text]) => ({ id, name, text, isDay: /\d{4}-\d\d-\d\d/.test(name) }),
  );

  // A subject is a known one, what a link leads to, or each of a few notes with proper names.
  const subjects = new NameIndex<string>();
  for (const { title, names } of offers.filter((offer) => offer.isSubject)) {
    for (const name of names) subjects.add(name, title);
  }
  const hasProperName = ({ name }) => /^\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?$/u.test(name);
  const areThings =
    notes.length > 2 && notes.length < 8 && notes.filter(hasProperName).length * 2 > notes.length;
  const subjectOfNote = (note) =>
    subjects.get(note.name) ?? (areThings && !note.isDay ? note.name : undefined);
  const subjectOfPassage = (text) =>
    [...subjects.namedIn(text)][0] ?? /\[\[([^\]|#]+)/.exec(text)?.[1] ?? '';

  const onSubjects = notes.flatMap((note) =>
    note.isDay && note.text.startsWith('\n')
      ? [...note.text.matchAll(/^\((\d+)\) (.*)/gm)].map(([, n, text]) => ({
          id: `${note.id}:${n}`,
          topic: subjectOfPassage(text),
        }))
      : [subjectOfNote(note) ?? []].flat().map((topic) => ({ id: note.id, topic })),
  );
  const others = notes.filter(
    ({ id }) => !onSubjects.some((entry) => entry.id.split(':')[0] === id),
  );
  const known = offers.filter((offer) => !offer.isSubject).map((offer) => offer.title);
  const offered = known.length === 0 && Number(wanted) < 2 ? [room.split('/').at(-1)!] : known;
  const topics = group(others, offered, Number(wanted));
  return JSON.stringify({
    subjects: [...new Set(onSubjects.flatMap(({ topic }) => topic || []))].map((name) => ({
      name,
      about: '',
    })),
    notes: [...onSubjects, ...others.map(({ id }, i) => ({ id, topic: topics[i] }))].map(
      (entry) => ({ ...entry, section: '' }),
    ),
  });
}

function write(user: string): string {
  const parts = user.matchAll(/^<part n="(\d+)" kind="(\w+)".*\n([^]*?)^<\/part>/gm);
  return [...parts]
    .flatMap(([, n, kind, body]) => {
      const context = between(body, 'context').split(', ');
      const notes = notesIn(body)
        .map((note) => ({
          ...note,
          passages: note.passages.filter(({ id }) => !context.includes(id)),
        }))
        .filter((note) => note.passages.length > 0);
      const offered = between(body, 'headings').split(' | ').filter(Boolean);
      return [
        `<part n="${n}">`,
        ...(kind === 'sections' ? [] : lead(notes)),
        ...(kind === 'lead' ? [] : sections(notes, offered)),
      ];
    })
    .join('\n\n');
}

/** Names the first notes. */
function lead(notes: SentNote[]): string[] {
  const newest = notes.slice(-3);
  const names = newest.map(({ name }) => name).join('; ');
  return [`Covers ${names}. [${newest.map(({ passages }) => passages[0].id).join(', ')}]`];
}

function sections(notes: SentNote[], offered: string[]): string[] {
  const items = notes.map(({ name, passages }) => ({
    name,
    text: passages.map(({ text }) => text).join('\n'),
  }));
  const headings = group(items, offered, Math.ceil(notes.length / NOTES_PER_SECTION));
  return [...new Set(headings)].flatMap((heading) => [
    `## ${heading}`,
    ...notes.flatMap((note, index) => (headings[index] === heading ? note.passages.map(cite) : [])),
  ]);
}

/** Fails a statement that has a negation where its passages have none. */
function check(user: string): string {
  const passages = notesIn(user).flatMap((note) => note.passages);
  const statements = [...user.matchAll(/^<statement id="(\w+)".*? cites="(.*?)">(.*)/gm)];
  const failed = statements.filter(([, , cites, text]) => {
    const cited = passages.filter(({ id }) => cites.split(', ').includes(id));
    return (
      isNegated(text) && !text.startsWith('Covers ') && !cited.some((each) => isNegated(each.text))
    );
  });
  return JSON.stringify({ failed: failed.map(([, id]) => id) });
}

function ask(user: string): string {
  const question = new Set(termsOf(between(user, 'question')));
  const scored = notesIn(user).flatMap(({ name, passages }) =>
    passages.map((passage) => ({ passage, score: shared(question, `${name} ${passage.text}`) })),
  );
  const best = scored
    .filter(({ score }) => score > 0 && score >= question.size / 2)
    .sort((a, b) => b.score - a.score)
    .slice(0, 3);
  return best.map(({ passage }) => cite(passage)).join('\n\n') || NOT_IN_NOTES;
}

/** A passage's own text, with its mark after each paragraph or bullet. */
function cite({ id, exhibit, text }: SentPassage): string {
  if (exhibit) return `{{${id}}}`;
  return text
    .replace(/^(?: *>)+ ?(?:\[![\w-]+\][+-]? *)?/gm, '')
    .replace(/^ *(`{3,}|~{3,})[^`\n]*\n[^]*?^ *\1/gm, '')
    .split(/\n\s*\n|\n(?=[ \t]*(?:[-*+]|\d+[.)]) )/)
    .filter((block) => block.trim())
    .map((block) => `${block.trimEnd().replace(/\s*\n\s*/g, ' ')} [${id}]`)
    .join('\n');
}

function notesIn(text: string): SentNote[] {
  return [...text.matchAll(/^<note name="(.*?)".*\n([^]*?)^<\/note>/gm)].map(([, name, body]) => ({
    name,
    passages: body
      .replace(/^<under>.*\n/gm, '')
      .split(/^(?=\[[a-z]+\d+\] )/m)
      .map((sent) => {
        const [, id, exhibit, text] = /^\[(\w+)\] (exhibit\n(?=.))?([^]*)/.exec(sent)!;
        return { id, exhibit: Boolean(exhibit), text: exhibit ? text.trimEnd() : text.trim() };
      }),
  }));
}

/** Gives each item a label: an offered one, or else a word that about its share of items have. */
function group(items: { name: string; text: string }[], offered: string[], wanted: number) {
  const labels = [...offered];
  const share = items.length / Math.max(wanted, 1);
  let rest = items.filter(({ name }) => !labels.some((label) => matches(label, name)));
  while (labels.length < Math.max(wanted, 1) && rest.length > 0) {
    const counts = new Map<string, number>();
    for (const { name, text } of rest) {
      const words = wordsOf(name).length > 0 ? wordsOf(name) : wordsOf(text);
      for (const word of new Set(words)) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    const [word] = [...counts.keys()]
      .map((word) => ({ word, miss: Math.abs(counts.get(word)! - share) }))
      .sort((a, b) => a.miss - b.miss)
      .map(({ word }) => word[0].toUpperCase() + word.slice(1))
      .filter((word) => !labels.includes(word));
    if (!word) break;
    labels.push(word);
    rest = rest.filter(({ name }) => !matches(word, name));
  }
  if (labels.length === 0) labels.push('Notes');

  const bins = labels.map((label) => ({ label, terms: new Set(termsOf(label)), size: 0 }));
  return items.map(({ name, text }) => {
    const [{ bin }] = bins
      .map((bin) => ({ bin, score: 2 * shared(bin.terms, name) + shared(bin.terms, text) }))
      .sort((a, b) => b.score - a.score || a.bin.size - b.bin.size);
    bin.size++;
    return bin.label;
  });
}

function wordsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{M}]{2,30}/gu) ?? [];
  return words.filter((word) => termsOf(word).length > 0);
}

function matches(label: string, text: string): boolean {
  return shared(new Set(termsOf(label)), text) > 0;
}

function shared(terms: Set<string>, text: string): number {
  return new Set(termsOf(text).filter((term) => terms.has(term))).size;
}

function between(text: string, tag: string): string {
  return new RegExp(`<${tag}>([^]*?)</${tag}>`).exec(text)?.[1] ?? '';
}
