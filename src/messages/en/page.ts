/** The words that code puts on pages. */
export const pageWords = {
  topLevelRoom: 'Top-level notes',
  untitled: 'Untitled',
  index: 'Index',
  log: 'Log',
  logPurpose: 'what each build did',
  about: 'About this wiki',
  answer: 'Answer',
  answersFolder: 'Answers',
  savedAnswers: 'Saved answers',
  subjects: 'Subjects',
  changedLately: 'Changed lately',
  folderNamed: (name: string) => `${name} (folder)`,
  openTasks: 'Open tasks',
  mentions: 'Mentions',
  olderNotListed: 'There may be older ones in the notes.',
  parts: 'Continued in',
  partOf: 'Part of',
  movedTo: (link: string) => `This is now in ${link}.`,
  summaryByNotes: (count: number, first: string) =>
    count === 0
      ? 'Holds only your own words.'
      : `Holds the text of ${first}${count > 1 ? ` and ${count - 1} more` : ''}.`,
  pageChange: {
    created: (notes: string) => `created from ${notes}`,
    updated: (notes: string) => `updated for ${notes}`,
    removed: (notes: string) => `removed, and had ${notes}`,
  },
  morePages: (count: number) => `and ${count} more`,
  onlyLinksChanged: (pages: string) => `Other changes, such as links or lists: ${pages}`,
  nameRemoved: '(name removed)',
  relatedPages: 'Related pages',
  overviewOf: (room: string) => `${room} overview`,
  pageCount: (count: number) => `${count} pages`,
  mergedTitle: (room: string) => `${room} (merged)`,
  otherNotes: (room: string) => `${room} (other notes)`,
  mergedSummary: 'Notes copied as they are, without a model.',
  mergedIntro:
    'Merged without a model\n> These notes are copied as they are. A build with a working model turns them into topic pages.',
  copiedFrom: (link: string) => `From ${link}`,
  factsHeader: ['Property', 'Value'],
  fromPicture: 'Read from a picture',
  pdfPage: (page: number) => `p. ${page}`,
  alsoInTheNotes: 'Also in the notes',
  furtherNotes: 'Further notes',
  removedSource: 'A note that is no longer in the wiki.',
  toCompare: 'To compare',
  setAside: 'Set aside',
  setAsideFrom: (links: string) =>
    `This cited ${links} and may be outdated or yours. Delete this callout once you have compared it with the page.`,
  collision: 'Updated from the notes',
  newTextFollows:
    'You edited this part, and it was rewritten since. Your version is above and the new one follows. Delete this callout once you have compared them.',
  deletedTextIsBack:
    'You deleted text here, and this part was rewritten since, so it may be back below. Delete this callout once you have looked.',
  editIsOutdated:
    'You edited the text above, and the notes no longer say what it was based on. Delete this callout once you have compared them.',
};
