import { dollars, plural, type ProposedPage } from '../../index';

type Spending = { requests: number; cost?: number };

/** What the commands that shape the pages say. */
export const steerStrings = {
  help: {
    plan: 'plan the pages and stop, to look them over before they are written',
    rebuild: 'plan afresh, for a rebuild',
    rename: 'give a proposed page another title',
    mergeProposed: 'merge a proposed page into another',
    drop: "send a proposed page's notes to their room's other notes",
    discard: 'forget the outline that waits',
    new: 'make a page of the passages that name a subject, and build',
    split: 'make a new page of some sections of a page, and build',
    move: 'move sections to another page, and build',
    merge: 'merge a page into another, and build',
    instruct: 'give a page its own instruction, and build',
    release: 'let rebuilds plan a page that you shaped afresh, and build',
    subject: "the page's title",
    words: 'other words that passages on it use',
    page: "a page's title or path",
    title: "the new page's title",
    target: 'the page that takes the text',
    headings: 'of the sections, each in quotes',
    instruction: 'such as "lead with the commands"; "" removes it',
  },
  page: ({ name, notes, exists }: ProposedPage) =>
    exists ? `${name} (stays in the wiki)` : `${name} (${plural(notes.length, 'note')})`,
  planning: ({ requests, cost }: Spending) =>
    cost === undefined
      ? `Planning takes about ${plural(requests, 'request')}.`
      : `Planning takes about ${plural(requests, 'request')}, and costs about ${dollars(cost)}.`,
  planned: ({ requests, cost }: Spending) =>
    cost === undefined
      ? `Planning took ${plural(requests, 'request')}.`
      : `Planning took ${plural(requests, 'request')}, and cost ${dollars(cost)}.`,
  nothingToPlan: 'Every passage has its page. To plan the pages afresh, pass --rebuild.',
  discarded: 'No outline is waiting any more.',
  howToEdit:
    'To change this, run plan again with --rename "PAGE=TITLE", --merge "PAGE=OTHER" or --drop PAGE.',
  howToWrite: (command: string) => `To write these pages, run: ${command}`,
  needsPair: (flag: string, given: string) =>
    `${flag} must be two names with "=" between them, but is "${given}".`,
};
