import type { Command } from 'commander';
import type { Choice } from '../../../index';
import { repeatable } from '../flags';
import { buildCommand } from './build';
import type { CommandContext, Handler } from './context';
import { planCommand } from './plan';

const PAGE = "a page's title or path";
const TARGET = 'the page that takes the text';
const HEADINGS = 'of the sections, each in quotes';

/** The commands by which the owner shapes the pages. `add` gives one what all builds have. */
export function addSteeringCommands(
  add: (name: string, summary: string, handle: Handler) => Command,
): void {
  add('plan', 'plan the pages and stop, to look them over before they are written', planCommand)
    .option('--rebuild', 'plan afresh, for a rebuild')
    .addOption(repeatable('--rename <PAGE=TITLE>', 'give a proposed page another title'))
    .addOption(repeatable('--merge <PAGE=OTHER>', 'merge a proposed page into another'))
    .addOption(
      repeatable('--drop <PAGE>', "send a proposed page's notes to their room's other notes"),
    )
    .option('--discard', 'forget the outline that waits');

  /** A build that starts with one choice. */
  const choose = (
    name: string,
    summary: string,
    choiceOf: (given: string[], context: CommandContext) => Choice,
  ) =>
    add(name, summary, (context, given) => buildCommand(context, [], [choiceOf(given, context)]));
  choose(
    'new',
    'make a page of the passages that name a subject, and build',
    ([subject = '', ...rest]) => ({ subject, words: rest }),
  )
    .argument('<subject>', "the page's title")
    .argument('[words...]', 'other words that passages on it use');
  choose(
    'split',
    'make a new page of some sections of a page, and build',
    ([page = '', title = '', ...sections]) => ({ page, title, sections }),
  )
    .argument('<page>', PAGE)
    .argument('<title>', "the new page's title")
    .argument('<headings...>', HEADINGS);
  choose(
    'move',
    'move sections to another page, and build',
    ([page = '', into = '', ...sections]) => ({ page, into, sections }),
  )
    .argument('<page>', PAGE)
    .argument('<to>', TARGET)
    .argument('<headings...>', HEADINGS);
  choose('merge', 'merge a page into another, and build', ([page = '', into = '']) => ({
    page,
    into,
  }))
    .argument('<page>', PAGE)
    .argument('<into>', TARGET);
  choose('instruct', 'give a page its own instruction, and build', ([page = '', ...text]) => ({
    page,
    instruction: text.join(' '),
  }))
    .argument('<page>', PAGE)
    .argument('<instruction...>', 'such as "lead with the commands"; "" removes it');
  choose(
    'release',
    'let rebuilds plan a page that you shaped afresh, and build',
    ([page = '']) => ({ page, release: true }),
  ).argument('<page>', PAGE);
}
