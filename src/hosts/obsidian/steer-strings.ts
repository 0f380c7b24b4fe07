import { dollars, duration, type Estimate, plural, shortList } from '../../index';

/** What the commands and dialogs that shape the pages say. */
export const steerStrings = {
  commands: {
    newPage: 'New page on a subject',
    split: 'Split this page',
    move: 'Move sections of this page',
    merge: 'Merge this page into another',
    instruct: 'Give this page an instruction',
    release: 'Let rebuilds plan this page afresh',
  },
  next: 'Show the cost',
  title: 'Title',
  newTitle: 'Title of the new page',
  target: 'Into',
  choosePage: 'Choose a page',
  pageInRoom: (title: string, room: string) => `${title} · ${room}`,
  notAPage: 'This is not a topic page of the wiki.',
  notKept: 'Rebuilds plan this page afresh already.',
  noSections: 'This page has no sections.',
  noOtherPage: 'There is no other page that could take its text.',
  tickSections: 'Tick at least one section.',
  needsTarget: 'Choose the page that takes the text.',
  newPage: {
    title: 'New page on a subject',
    text: 'The passages that name the subject leave their pages for the new one. New notes on the subject go there too.',
    subject: 'Subject',
    subjectNote: 'It becomes the title.',
    words: 'Other words',
    wordsNote: 'Other names for it or its parts, separated by commas.',
    room: 'Room',
    roomNote: 'Pages are grouped by folder, so it draws on one room.',
    anyRoom: 'The one that says most',
  },
  split: {
    title: (page: string) => `Split “${page}”`,
    text: 'The ticked sections become a new page, with your edits.',
  },
  move: {
    title: (page: string) => `Move sections of “${page}”`,
    text: 'The ticked sections move as they are, with your edits.',
  },
  merge: {
    title: (page: string) => `Merge “${page}”`,
    text: 'All its sections move, with your edits. Links to it keep working.',
  },
  instruct: {
    title: (page: string) => `Instruction for “${page}”`,
    text: 'The page is written again to follow it. Your edits stay. Leave it empty to remove it.',
    field: 'Instruction',
    example: 'Lead with the commands',
  },
  release: {
    title: (page: string) => `Release “${page}”`,
    text: 'You shaped this page, so rebuilds keep its title and its notes. Once it is released, they may plan those afresh.',
  },
  outline: {
    first: 'Outline first',
    offer: (requests: number, cost?: number) =>
      cost === undefined
        ? `“Outline first” stops after about ${plural(requests, 'request')}, and shows the pages before they are written.`
        : `“Outline first” stops after about ${plural(requests, 'request')} (${dollars(cost)}), and shows the pages before they are written.`,
    title: 'Proposed pages',
    planning: 'Planning the pages…',
    text: 'Nothing is written yet. A dropped page’s notes go to the other notes of their room.',
    cost: ({ requests, seconds, cost }: Estimate) =>
      cost === undefined
        ? `Writing takes about ${plural(requests, 'request')} and ${duration(seconds)}.`
        : `Writing takes about ${plural(requests, 'request')} and ${duration(seconds)}, and costs about ${dollars(cost)}.`,
    subjects: 'Subjects',
    notes: (names: string[]) => `${plural(names.length, 'note')}: ${shortList(names, 3)}`,
    stays: 'Stays in the wiki',
    rename: 'Rename',
    merge: 'Merge',
    drop: 'Drop',
    renamePage: (page: string) => `Rename “${page}”`,
    mergePage: (page: string) => `Merge “${page}”`,
    dropPage: (page: string) => `Drop “${page}”`,
    write: 'Write pages',
    undo: 'Undo edit',
    discard: 'Discard',
    later: 'Later',
    kept: 'The outline is kept. The next build writes it.',
    keptForRebuild: 'The outline is kept. The next rebuild writes it.',
  },
};
