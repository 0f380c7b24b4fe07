import {
  type Decisions,
  type DiffLine,
  type DiffText,
  inWords,
  message,
  type PageReview,
  reviewLines,
  RoomWikiError,
  shortList,
} from '../../../index';
import type { Flags } from '../flags';
import type { Line, Painted } from '../terminal';
import { canAsk, type CommandContext, type ConfiguredWiki, EXIT, openConfigured } from './context';

const SIGNS = { same: ' ', removed: '-', added: '+' };
const COLOURS = { same: undefined, removed: 'red', added: 'green' } as const;

/** Carries out the flags' decisions. Without any it asks, or shows the changes if it cannot. */
export function reviewCommand(context: CommandContext): Promise<number> {
  return review(context, openConfigured(context));
}

export async function review(
  context: CommandContext,
  { wiki, scope }: ConfiguredWiki,
): Promise<number> {
  const { flags, io, terminal } = context;
  const pages = await wiki.toReview();
  let decisions = flagged(flags, pages);
  if (!decisions && (pages.length === 0 || !canAsk(context))) {
    const last = message(pages.length > 0 ? 'review-how-to-decide' : 'review-none');
    terminal.result({ pages }, [...pages.flatMap(linesOf), inWords(last)]);
    return EXIT.done;
  }
  decisions ??= await asked(context, pages);
  if (io.signal.aborted) {
    terminal.remark(inWords(message('review-cancelled')));
    return EXIT.cancelled;
  }
  const report = await wiki.decide(decisions, { scope, confirmRemoval: flags.yes });
  terminal.result(report, reviewLines(report));
  return report.outdated > 0 ? EXIT.failed : EXIT.done;
}

/** A page that is named goes its own way, whatever is said of all. */
function flagged(flags: Flags, pages: PageReview[]): Decisions | undefined {
  const { accept, reject, acceptAll, rejectAll } = flags;
  if (!(accept ?? reject ?? acceptAll ?? rejectAll)) return undefined;
  const named = (names: string[] = []) =>
    names.map((name) => {
      const own = name.normalize().replaceAll('\\', '/');
      const page = pages.find(
        ({ id, path }) => id === name || [own, `${own}.md`].includes(path.normalize()),
      );
      if (page) return page;
      throw new RoomWikiError('usage', message('review-unknown', { name }));
    });
  const [accepted, rejected] = [named(accept), named(reject)];
  const both = accepted.find((page) => rejected.includes(page));
  if (both) throw new RoomWikiError('usage', message('review-both', { path: both.path }));
  const allBut = (others: PageReview[]) => pages.filter((page) => !others.includes(page));
  return {
    accept: (acceptAll ? allBut(rejected) : accepted).map(({ id }) => id),
    reject: (rejectAll ? allBut(accepted) : rejected).map(({ id }) => id),
  };
}

async function asked({ io, terminal }: CommandContext, pages: PageReview[]): Promise<Decisions> {
  const decisions: Required<Decisions> = { accept: [], reject: [] };
  for (const [i, page] of pages.entries()) {
    terminal.result(page, ['', ...linesOf(page)]);
    const question = inWords(message('review-ask', { number: i + 1, count: pages.length }));
    let answer = '';
    while (io.ask && !io.signal.aborted && !/^(y|yes|n|no|s|skip|a|all|q|quit)$/.test(answer))
      answer = (await io.ask(question)).trim().toLowerCase();
    const [key = 'q'] = answer;
    if (key === 'y') decisions.accept.push(page.id);
    if (key === 'n') decisions.reject.push(page.id);
    if (key === 'a') decisions.accept.push(...pages.slice(i).map(({ id }) => id));
    if (key === 'a' || key === 'q') break;
  }
  return decisions;
}

function linesOf({ path, kind, notes, diff }: PageReview): Line[] {
  return [
    [{ text: inWords(message(`page-${kind}`, { path })), colour: 'bold' }],
    ...(notes.length > 0 ? [inWords(message('review-notes', { paths: shortList(notes) }))] : []),
    ...diff.map(diffLine),
    '',
  ];
}

function diffLine(line: DiffLine): Line {
  if (line.kind === 'gap') return `  ${inWords(message('review-gap', { count: line.lines }))}`;
  if (line.kind === 'changed') return [{ text: '~ ' }, ...line.words.map(markedWords)];
  return [{ text: `${SIGNS[line.kind]} ${line.text}`, colour: COLOURS[line.kind] }];
}

/** The marks are those of `git diff --word-diff`, and show the change where there is no colour. */
function markedWords({ kind, text }: DiffText): Painted {
  const marked = { same: text, removed: `[-${text}-]`, added: `{+${text}+}` }[kind];
  return { text: marked.replaceAll('\n', '\n~ '), colour: COLOURS[kind] };
}
