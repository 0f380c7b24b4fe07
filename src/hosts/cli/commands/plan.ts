import {
  dollars,
  type OutlineEdit,
  plural,
  type ProposedPage,
  RoomWikiError,
} from '../../../index';
import { configure } from '../configure';
import type { Flags } from '../flags';
import { estimateLines } from '../preview';
import { type CommandContext, EXIT, openConfigured } from './context';

const NOTHING_TO_PLAN = 'Every passage has its page. To plan the pages afresh, pass --rebuild.';

type Spending = { requests: number; cost?: number };

/** Plans, or edits the outline that waits, and shows it with the cost of writing it. */
export async function planCommand(context: CommandContext): Promise<number> {
  const { vault, flags, io, terminal } = context;
  const configured = openConfigured(context);
  const { wiki, scope } = configured;
  const options = { scope, signal: io.signal, confirmMoved: flags.yes || undefined };
  const edits = editsIn(flags);
  const estimate = async () =>
    (await wiki.preview({ ...options, rebuild: flags.rebuild })).planning;
  if (flags.dryRun) {
    const planning = await estimate();
    terminal.result({ planning }, [planning ? planningLine(planning) : NOTHING_TO_PLAN]);
    return EXIT.done;
  }
  if (flags.discard) {
    await wiki.discardOutline();
    terminal.result({ pages: [] }, ['No outline is waiting any more.']);
    return EXIT.done;
  }

  if (edits.length === 0) {
    configured.assertMaySend();
    await wiki.lookUpPrice(io.signal);
    const planning = terminal.isLive ? await estimate() : undefined;
    if (planning?.requests) terminal.remark(planningLine(planning));
  }
  const outline = await (edits.length > 0
    ? wiki.editOutline(edits)
    : wiki.planOutline({ ...options, rebuild: flags.rebuild }));
  const { pages, rebuild, grouping, notices } = outline;
  if (pages.length === 0) {
    terminal.result(outline, [NOTHING_TO_PLAN]);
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
    ...(outline.requests > 0 ? [plannedLine(outline)] : []),
    'To change this, run plan again with --rename "PAGE=TITLE", --merge "PAGE=OTHER" or --drop PAGE.',
    ['To write these pages, run: room-wiki build <vault>', ...needed].filter(Boolean).join(' '),
    ...(fits ? estimateLines(preview) : []),
  ]);
  return EXIT.done;
}

function planningLine({ requests, cost }: Spending): string {
  const price = cost === undefined ? '' : `, and costs about ${dollars(cost)}`;
  return `Planning takes about ${plural(requests, 'request')}${price}.`;
}

function plannedLine({ requests, cost }: Spending): string {
  const price = cost === undefined ? '' : `, and cost ${dollars(cost)}`;
  return `Planning took ${plural(requests, 'request')}${price}.`;
}

function pageLines({ name, notes, exists }: ProposedPage): string[] {
  if (exists) return [`${name} (stays in the wiki)`];
  return [`${name} (${plural(notes.length, 'note')})`, ...notes.map((note) => `  ${note}`)];
}

/** Renames come last, so that every edit names the pages as they were shown. */
function editsIn(flags: Flags): OutlineEdit[] {
  const { merge = [], drop = [], rename = [] } = flags;
  const pairOf = (flag: string, given: string) => {
    const [, page, other] = /^(.+?)=(.+)$/s.exec(given) ?? [];
    if (!page || !other)
      throw new RoomWikiError(
        'usage',
        `${flag} must be two names with "=" between them, but is "${given}".`,
      );
    return [page.trim(), other.trim()] as const;
  };
  return [
    ...merge.map((it) => pairOf('--merge', it)).map(([page, into]) => ({ page, into })),
    ...drop.map((page) => ({ page, drop: true as const })),
    ...rename.map((it) => pairOf('--rename', it)).map(([page, title]) => ({ page, title })),
  ];
}
