/**
 * The words that code puts on pages. Code also knows its own text by them, so in every language
 * they are part of the page format, and a `{link}` follows at least a word.
 */
export const pageMessages = {
  'top-level-notes': 'Top-level notes',
  'heading-subjects': 'Subjects',
  'heading-changed': 'Changed lately',
  'heading-tasks': 'Open tasks',
  'heading-answers': 'Saved answers',
  'heading-about': 'About this wiki',
  'heading-folder': '{name} (folder)',
  'heading-mentions': 'Mentions',
  'heading-parts': 'Continued in',
  'heading-part-of': 'Part of',
  'heading-related': 'Related pages',
  'heading-further': 'Further notes',
  'heading-compare': 'To compare',

  'entry-log': 'what each build did',
  'entry-pages': '{count} pages',
  'entry-merged': 'Notes copied as they are, without a model.',
  'entry-own-words': 'Holds only your own words.',
  'entry-notes': 'Holds the text of {notes}.',
  'older-not-listed': 'There may be older ones in the notes.',
  'moved-to': 'This is now in {link}.',
  'copied-from': 'From {link}',
  'source-removed': 'A note that is no longer in the wiki.',

  'callout-merged': 'Merged without a model',
  'callout-merged-text':
    'These notes are copied as they are. A build with a working model turns them into topic pages.',
  'callout-verbatim': 'Also in the notes',
  'callout-set-aside': 'Set aside',
  'callout-set-aside-text':
    'This cited {links} and may be outdated or yours. Delete this callout once you have compared it with the page.',
  'callout-collision': 'Updated from the notes',
  'callout-new-text':
    'You edited this part, and it was rewritten since. Your version is above and the new one follows. Delete this callout once you have compared them.',
  'callout-text-is-back':
    'You deleted text here, and this part was rewritten since, so it may be back below. Delete this callout once you have looked.',
  'callout-edit-outdated':
    'You edited the text above, and the notes no longer say what it was based on. Delete this callout once you have compared them.',
} as const;
