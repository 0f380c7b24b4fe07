import { matchesOf } from '../../util/strings';
import { termOf, termsOf } from '../terms';

const TASK = /^[ \t>]*(?:[-*+]|\d+[.)]) \[([ xX])\] (.*)$/gm;
const OPEN =
  /☐|\[ \]|\b(?:to[- ]?dos?|to be|(?:is|am|are|was|were|has|have|had) to|needs?|needed|must|should|will|plan\w*|intend\w*|meant|still|yet|not|open|pending|outstanding|remain\w*|due|await\w*)\b|n['’]t\b/i;
const SURELY_OPEN =
  /☐|\[ \]|\b(?:still|yet|needs? to|must|open|pending|outstanding|to[- ]?do|will)\b/i;
const DONE = /☑|\[x\]|\b(?:done|completed|finished|ticked)\b/i;
const PAST_FORMS = new Map(
  `pay/paid buy/bought send/sent get/got make/made take/took/taken write/wrote/written find/found
  do/did give/gave/given tell/told meet/met see/saw/seen bring/brought choose/chose/chosen sell/sold
  ring/rang/rung speak/spoke/spoken run/ran go/went build/built feed/fed leave/left throw/threw/thrown
  hang/hung draw/drew/drawn lend/lent teach/taught sweep/swept drive/drove/driven rewrite/rewrote`
    .split(/\s+/)
    .map((forms) => forms.split('/'))
    .flatMap(([verb = '', ...past]) => past.map((form) => [form, termOf(verb)])),
);

/** Whether an English statement calls a task of its sources done that is open, or the reverse. */
export function changesTask(text: string, sources: string): boolean {
  if (!sources.includes('] ')) return false;
  const past = pastVerbsIn(text);
  const terms = new Set([...termsOf(text), ...past]);
  const tasks = matchesOf(TASK, sources).flatMap(([, mark, words = '']) => {
    const own = termsOf(words.replace(/^[^:]{1,20}: /, ''));
    const isTold = own.filter((term) => terms.has(term)).length * 2 >= own.length;
    return own[0] && isTold ? [{ isDone: mark !== ' ', verb: own[0] }] : [];
  });
  if (tasks.length === 0) return false;
  // The words of the task itself, or of a later note, may say the same.
  const prose = sources.replace(/\[[ xX]\] /g, '');
  if (tasks.every(({ isDone }) => isDone))
    return SURELY_OPEN.test(text) && !SURELY_OPEN.test(prose) && !sources.includes('[ ] ');
  if (tasks.some(({ isDone }) => isDone) || OPEN.test(text)) return false;
  const saidDone = pastVerbsIn(prose);
  return (
    tasks.some(({ verb }) => past.includes(verb) && !saidDone.includes(verb)) ||
    (DONE.test(text) && !DONE.test(sources))
  );
}

function pastVerbsIn(text: string): string[] {
  const words = text.toLowerCase().match(/[a-z]+/g) ?? [];
  return words.flatMap((word) => PAST_FORMS.get(word) ?? (word.endsWith('ed') ? termOf(word) : []));
}
