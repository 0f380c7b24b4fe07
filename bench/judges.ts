/** The benchmarks' labels, all by a model. Each judge returns nothing while a reply is due. */
import { failedIn } from '../src/compile/request/check-request';
import { termsOf } from '../src/text/terms';
import { hash } from '../src/util/hash';
import { sum } from '../src/util/lists';
import { replyOrSave } from './recording';

const DROPPED = `You get a person's notes, and numbered statements that were written from them. A statement is true if the notes say it or plainly imply it, counting their titles and dates.

Reply with JSON only, listing the numbers of the true ones: {"true":[1,3]}`;

const CALLOUTS = `You get wiki pages. After each come the numbered entries of its "Also in the notes" callouts. An entry repeats its page if the page already gives most of what it says.

Reply with JSON only, listing the numbers of the entries that repeat their page: {"repeats":[2]}`;

const PAIR = `You get two wiki pages, A and B, written from mostly the same notes. Which would their owner rather use to look things up? Weigh how quickly an answer is found, order, clarity, repetition and completeness. Ignore a subject that only one of them takes in.

Reply with JSON only: {"reason":"one sentence","better":"A"}`;

const ALTER = `You prepare a test for a checker of statements. Each <set> has notes, and statements that were written from them.

1. List under "untrue" the id of any statement that its notes do not bear out.
2. Rewrite each statement that has an "alter" attribute, so that its notes no longer bear it out. "flip" reverses its meaning. "swap" exchanges names, roles or things from the notes. "certainty" makes a plan, guess or opinion a fact, or a fact a mere possibility. If that kind does not fit, use another. Change as few words as you can, keep it fluent, and keep its numbers, links and code.

Reply with JSON only: {"untrue":["1-s4"],"altered":{"1-s3":"..."}}`;

const ANSWERS = `You get numbered questions that a person asked of their notes, each with a reference answer and the answer that was given.

- "right": the given answer has every point of the reference that the question asks for, and contradicts none. It may say more.
- "outdated": it gives as current a value that the reference shows to have changed.

Reply with JSON only, with an entry for each question: {"answers":[{"n":1,"why":"a few words","right":true,"outdated":false}]}`;

const ALTERATIONS = ['flip', 'swap', 'certainty'];
const ALTER_ONE_IN = 2;
const STATEMENT = /^<statement id="(\w+)"(.*?)>(.*)<\/statement>$/gm;
const CALLOUT = /^> \[!quote\]- Also in the notes\n((?:>.*\n?)*)/gm;

function ask(folder: string, step: string, system: string, user: string) {
  const reply = replyOrSave(folder, { step, system, user });
  return reply && JSON.parse(reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1));
}

function mostLike<T>(items: T[], terms: Set<string>, termsIn: (item: T) => Set<string>) {
  const shared = items.map((item) => sum(termsIn(item), (term) => Number(terms.has(term))));
  return items[shared.indexOf(Math.max(...shared))];
}

/** A repeat is no loss, since the page has it once. */
export function judgeDropped(folder: string, writes: { user: string; reply: string }[], dropped) {
  const lost = dropped.filter(({ reason }) => reason !== 'repeated').map(({ text }) => text);
  if (lost.length === 0) return {};
  const notes = lost.map(
    (text) => mostLike(writes, new Set(termsOf(text)), ({ reply }) => new Set(termsOf(reply))).user,
  );
  const user = [...new Set(notes), ...lost.map((text, i) => `${i + 1}. ${text}`)].join('\n\n');
  const labels = ask(folder, 'dropped', DROPPED, user);
  return labels && { droppedTrue: labels.true.length };
}

/** A page's text without its properties, state and citations, which would give its version away. */
function asRead(page: string): string {
  return page
    .replace(
      /^---\n[^]*?\n---\n|^%% ?(?:room-)?wiki[^]*?%%|^\[\^.*?\]:.*$|\[\^[^\]]+\]|^— .*$/gm,
      '',
    )
    .replace(/^## (?:Related|See also)[^]*?(?=^## |$(?![^]))/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

export function judgeCallouts(folder: string, pages: string[]) {
  let entries = 0;
  const shown = pages.map(asRead).flatMap((page) => {
    const own = [...`${page}\n`.matchAll(CALLOUT)].flatMap(([, quoted]) => quoted.split('\n>\n'));
    const list = own.map((text) => `${++entries}. ${text.replace(/^> ?/gm, '').trim()}`);
    return list.length > 0 ? [`<page>\n${page.replace(CALLOUT, '')}\n</page>`, ...list] : [];
  });
  if (entries === 0) return {};
  const labels = ask(folder, 'callouts', CALLOUTS, shown.join('\n\n'));
  return labels && { entries, repeats: labels.repeats.length };
}

/** Pairs each page with the earlier one that has most of its notes. Their order is by a hash. */
export function judgePairs(folder: string, pages: string[], earlier: string[]) {
  const notesOf = (page: string) =>
    new Set([...page.matchAll(/^\[\^.*?\]: .*?\[\[([^\]|#]+)/gm)].map(([, note]) => note));
  const topics = earlier.filter((page) => /^kind: topic/m.test(page));
  const verdicts = pages.flatMap((page) => {
    const notes = notesOf(page);
    const other = mostLike(topics, notes, notesOf) ?? '';
    if (sum(notesOf(other), (note) => Number(notes.has(note))) * 2 <= notes.size) return [];
    const isFirst = hash(asRead(page)).charCodeAt(0) % 2 === 0;
    const [a, b] = (isFirst ? [page, other] : [other, page]).map(asRead);
    const verdict = ask(
      folder,
      'pair',
      PAIR,
      `<page name="A">\n${a}\n</page>\n\n<page name="B">\n${b}\n</page>`,
    );
    return [verdict && Number(verdict.better === (isFirst ? 'A' : 'B'))];
  });
  if (verdicts.includes(undefined)) return undefined;
  return { pairs: verdicts.length, preferred: sum(verdicts, Number) };
}

/** Has some statements of the product's own check requests altered, and then sends those requests. */
export function judgeDoubleCheck(folder: string, calls: { system: string; user: string }[]) {
  const checks = [...calls].sort((a, b) => (a.user < b.user ? -1 : 1));
  let count = 0;
  const sets = checks.map(({ user }, set) => {
    const marked = user.replace(STATEMENT, (_, id, rest, text) => {
      const kind = ALTERATIONS[(++count / ALTER_ONE_IN) % ALTERATIONS.length];
      return `<statement id="${set + 1}-${id}"${rest}${kind ? ` alter="${kind}"` : ''}>${text}</statement>`;
    });
    return `<set>\n${marked}\n</set>`;
  });
  if (count === 0) return {};
  const labels = ask(folder, 'alter', ALTER, sets.join('\n\n'));
  if (!labels) return undefined;

  const results = checks.map(({ system, user }, set) => {
    const ids = [...user.matchAll(STATEMENT)].map(([, id]) => `${set + 1}-${id}`);
    const altered = user.replace(
      STATEMENT,
      (_, id, rest, text) =>
        `<statement id="${id}"${rest}>${labels.altered[`${set + 1}-${id}`] ?? text}</statement>`,
    );
    const reply = replyOrSave(folder, { step: 'check', system, user: altered });
    const failed =
      reply === undefined ? undefined : (failedIn(reply.replace(/```\w*/g, ''), ids) ?? []);
    return failed && ids.map((id) => ({ id, isStopped: failed.includes(id) }));
  });
  if (results.includes(undefined)) return undefined;
  const all = results.flatMap((result) => result ?? []);
  const altered = all.filter(({ id }) => id in labels.altered);
  const intact = all.filter(({ id }) => !(id in labels.altered) && !labels.untrue.includes(id));
  return {
    keptTrue: count - labels.untrue.length,
    altered: altered.length,
    alteredStopped: sum(altered, ({ isStopped }) => Number(isStopped)),
    trueChecked: intact.length,
    trueStopped: sum(intact, ({ isStopped }) => Number(isStopped)),
  };
}

export function judgeAnswers(
  folder: string,
  asked: { question: string; answer: string; given: string }[],
): { n: number; why: string; right: boolean; outdated: boolean }[] | undefined {
  const shown = asked.map(
    ({ question, answer, given }, i) =>
      `# ${i + 1}. ${question}\nReference: ${answer}\nGiven: ${given}`,
  );
  return ask(folder, 'answers', ANSWERS, shown.join('\n\n'))?.answers;
}
