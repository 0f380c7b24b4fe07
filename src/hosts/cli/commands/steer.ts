import type { Command } from 'commander';
import { type Choice, type OutlineEdit, type ProposedPage, RoomWikiError } from '../../../index';
import { configure } from '../configure';
import { repeatable } from '../flags';
import { estimateLines } from '../preview';
import { steerStrings as words } from '../steer-strings';
import { buildCommand } from './build';
import { type CommandContext, EXIT, openConfigured } from './context';

type Handler = (context: CommandContext, words: string[]) => Promise<number>;

/** The commands by which the owner shapes the pages. `add` gives one what all builds have. */
export function addSteeringCommands(
  add: (name: string, summary: string, handle: Handler) => Command,
): void {
  const { help } = words;
  add('plan', help.plan, planCommand)
    .option('--rebuild', help.rebuild)
    .addOption(repeatable('--rename <PAGE=TITLE>', help.rename))
    .addOption(repeatable('--merge <PAGE=OTHER>', help.mergeProposed))
    .addOption(repeatable('--drop <PAGE>', help.drop))
    .option('--discard', help.discard);

  /** A build that starts with one choice. */
  const choose = (
    name: keyof typeof help,
    choiceOf: (given: string[], context: CommandContext) => Choice,
  ) =>
    add(name, help[name], (context, given) =>
      buildCommand(context, [], [choiceOf(given, context)]),
    );
  choose('new', ([subject = '', ...rest]) => ({ subject, words: rest }))
    .argument('<subject>', help.subject)
    .argument('[words...]', help.words);
  choose('split', ([page = '', title = '', ...sections]) => ({ page, title, sections }))
    .argument('<page>', help.page)
    .argument('<title>', help.title)
    .argument('<headings...>', help.headings);
  choose('move', ([page = '', into = '', ...sections]) => ({ page, into, sections }))
    .argument('<page>', help.page)
    .argument('<to>', help.target)
    .argument('<headings...>', help.headings);
  choose('merge', ([page = '', into = '']) => ({ page, into }))
    .argument('<page>', help.page)
    .argument('<into>', help.target);
  choose('instruct', ([page = '', ...text]) => ({ page, instruction: text.join(' ') }))
    .argument('<page>', help.page)
    .argument('<instruction...>', help.instruction);
  choose('release', ([page = '']) => ({ page, release: true })).argument('<page>', help.page);
}

/** Plans, or edits the outline that waits, and shows it with the cost of writing it. */
async function planCommand(context: CommandContext): Promise<number> {
  const { vault, flags, io, terminal } = context;
  const configured = openConfigured(context);
  const { wiki, scope } = configured;
  const options = { scope, signal: io.signal, confirmMoved: flags.yes || undefined };
  const edits = editsIn(flags);
  const estimate = async () =>
    (await wiki.preview({ ...options, rebuild: flags.rebuild })).planning;
  if (flags.dryRun) {
    const planning = await estimate();
    terminal.result({ planning }, [planning ? words.planning(planning) : words.nothingToPlan]);
    return EXIT.done;
  }
  if (flags.discard) {
    await wiki.discardOutline();
    terminal.result({ pages: [] }, [words.discarded]);
    return EXIT.done;
  }

  if (edits.length === 0) {
    configured.assertMaySend();
    await wiki.lookUpPrice(io.signal);
    const planning = terminal.isLive ? await estimate() : undefined;
    if (planning?.requests) terminal.remark(words.planning(planning));
  }
  const outline = await (edits.length > 0
    ? wiki.editOutline(edits)
    : wiki.planOutline({ ...options, rebuild: flags.rebuild }));
  const { pages, rebuild, grouping, notices } = outline;
  if (pages.length === 0) {
    terminal.result(outline, [words.nothingToPlan]);
    return EXIT.done;
  }
  const preview = await wiki.preview({ ...options, rebuild });
  // With another grouping than the outline's, that is the estimate of another build.
  const fits = preview.planning?.requests === 0;
  const saved = configure(vault, { ...flags, grouping: undefined }, io).settings.grouping;
  const isDefault = (saved ?? (await wiki.peekRemembered()).grouping) === grouping;
  const needed = [rebuild && '--rebuild', !isDefault && `--grouping ${grouping}`];
  terminal.result({ ...outline, writing: fits ? preview.total : undefined }, [
    ...pages.flatMap(pageLines),
    '',
    ...notices,
    ...(outline.requests > 0 ? [words.planned(outline)] : []),
    words.howToEdit,
    words.howToWrite(['room-wiki build <vault>', ...needed].filter(Boolean).join(' ')),
    ...(fits ? estimateLines(preview) : []),
  ]);
  return EXIT.done;
}

function pageLines(page: ProposedPage): string[] {
  return [words.page(page), ...(page.exists ? [] : page.notes.map((note) => `  ${note}`))];
}

/** Renames come last, so that every edit names the pages as they were shown. */
function editsIn(flags: CommandContext['flags']): OutlineEdit[] {
  const { merge = [], drop = [], rename = [] } = flags as Record<string, string[] | undefined>;
  const pairOf = (flag: string, given: string) => {
    const [, page, other] = /^(.+?)=(.+)$/s.exec(given) ?? [];
    if (!page || !other) throw new RoomWikiError('usage', words.needsPair(flag, given));
    return [page.trim(), other.trim()] as const;
  };
  return [
    ...merge.map((it) => pairOf('--merge', it)).map(([page, into]) => ({ page, into })),
    ...drop.map((page) => ({ page, drop: true as const })),
    ...rename.map((it) => pairOf('--rename', it)).map(([page, title]) => ({ page, title })),
  ];
}
