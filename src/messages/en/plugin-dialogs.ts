export const dialogMessages = {
  'setup-title': 'Set up Room Wiki',
  'setup-intro':
    'Room Wiki turns each folder of notes into a few wiki pages, and never changes your notes. No note is sent until you have chosen the rooms and seen the estimate.',
  'setup-folder-taken': '“{folder}” already holds your own notes, so the pages go here.',
  'setup-kind-none': '{kind}: none yet',
  'setup-kind-files': '{kind}: {count:#}',
  'setup-kind-in-notes': '{kind}: in {count:# note|# notes}',
  'setup-kind-cost': '{found}, about {cost}',
  'setup-kind-tokens': '{found}, about {tokens:# token|# tokens} of text',
  'setup-subjects-recommended':
    'By subject is recommended here, since your notes are dated or link across folders.',
  'setup-needs-address': 'Enter the base URL first.',
  'setup-needs-repair': 'Correct the field that is marked first.',
  'setup-needs-model': 'Choose a model, or merge without one.',
  'setup-needs-key': 'This provider needs an API key.',
  'setup-merge': 'Merge without a model',
  'setup-proceed': 'Choose rooms',

  'key-title': 'API key needed',
  'key-missing':
    'This device has no key for {host}. Settings sync between devices, but keys do not.',
  'key-proceed': 'Continue',

  'preview-build-title': 'Before building',
  'preview-rebuild-title': 'Rebuild rooms',
  'preview-ask-title': 'Before asking',
  'preview-build': 'Build',
  'preview-rebuild': 'Rebuild',
  'preview-ask': 'Ask',
  'preview-new-rooms': 'Not agreed to before: {rooms}.',
  'preview-tick-note': 'A tick also holds for the folders that you later create beneath it.',
  'preview-moved-note':
    'What was kept out before it was moved or renamed stays out, unless you tick it.',
  'preview-limits-lost':
    'Your exclusions and ticks were lost with the damaged settings. Tick only what may be used.',
  'preview-rebuild-note':
    'They are planned and written afresh, with the current model, language and style.',
  'preview-by-folders':
    'Grouping by folders plans and writes the pages anew. Your edits stay, and “Undo last build” goes back.',
  'preview-by-subjects':
    'Grouping by subjects plans and writes the pages anew. Your edits stay, and “Undo last build” goes back.',
  'preview-destination':
    'Notes from {count:# ticked room|# ticked rooms} will be sent to {host} ({model}).',
  'preview-nothing-sent': 'No model is set, so nothing is sent. Each room gets one merged page.',
  'preview-all-rooms': 'All rooms',
  'preview-column-notes': 'Changed',
  'preview-column-requests': 'Requests',
  'preview-column-tokens': 'Tokens',
  'preview-column-time': 'Time',
  'preview-column-cost': 'Cost',
  'preview-total': 'Estimated total',
  'preview-unchanged': 'Nothing to do',
  'preview-how-to-double-check': 'Turn on “Double check” in the settings.',
  'preview-no-price': 'This model’s price is not known. Enter it below to see the cost.',
  'preview-both-prices': '{direct} with direct requests, {batch} with batch jobs.',
  'preview-jobs-on': 'Batch jobs are on in the settings. Each round of them can take 24 hours.',
  'preview-jobs-off': 'Batch jobs are off in the settings. Each round of them can take 24 hours.',
  'preview-cap': 'The build stops at your spending cap of {cap}.',

  'in-wiki-folder-title': 'The wiki folder holds your notes',
  'in-wiki-folder-text':
    '“{folder}” holds {count:# note|# notes} that the wiki uses. Notes in the wiki folder are not read, so their text would leave the wiki. To keep it, cancel and choose another wiki folder in the settings.',
  'vanished-title': 'Many notes are gone',
  'vanished-text':
    '{count:# note|# notes} that the wiki uses can no longer be found. If the vault is still syncing, cancel and build later.',
  'remove-their-text': 'Remove their text',
  'undo-first-title': 'Undo the first build?',
  'undo-first-text':
    'That build made the whole wiki, so its pages are deleted, except those that you edited. Obsidian’s “Deleted files” setting decides where they go. Your notes are not touched.',
  'undo-first-action': 'Delete the pages',
  'remove-title': 'Remove the wiki?',
  'remove-text':
    'Its pages are deleted, except those that you edited, renamed or saved. Obsidian’s “Deleted files” setting decides where they go. Automatic updates are switched off. Your notes are not touched.',
  'remove-clear': 'Also delete .room-wiki',
  'remove-clear-note':
    'It holds text from your notes: the model’s replies, and the history that could undo this. What the command line saved goes too.',

  'review-open': 'Review',
  'review-open-page': 'Review {path}',
  'review-position': '{number:#} of {count:#}',
  'review-previous': 'Previous page',
  'review-next': 'Skip this page',
  'review-accept': 'Accept',
  'review-reject': 'Reject',
  'review-decided-accept': 'Accepted',
  'review-decided-reject': 'Rejected',
  'review-accept-all': 'Accept all {count:#}',
  'review-accept-rest': 'Accept the rest',
  'review-hint':
    'If you reject it, its new passages stay in the merged page, and it is not paid for again.',

  'steer-next': 'Show the cost',
  'steer-title': 'Title',
  'steer-new-title': 'Title of the new page',
  'steer-target': 'Into',
  'steer-choose-page': 'Choose a page',
  'steer-not-a-page': 'This is not a topic page of the wiki.',
  'steer-not-kept': 'Rebuilds plan this page afresh already.',
  'steer-no-sections': 'This page has no sections.',
  'steer-no-other-page': 'There is no other page that could take its text.',
  'steer-tick-sections': 'Tick at least one section.',
  'steer-needs-target': 'Choose the page that takes the text.',
  'new-page-text':
    'The passages that name the subject leave their pages for the new one. New notes on the subject go there too.',
  'new-page-subject': 'Subject',
  'new-page-subject-note': 'It becomes the title.',
  'new-page-words': 'Other words',
  'new-page-words-note': 'Other names for it or its parts, separated by commas.',
  'new-page-room': 'Room',
  'new-page-room-note': 'Pages are grouped by folder, so it draws on one room.',
  'new-page-any-room': 'The one that says most',
  'split-title': 'Split “{title}”',
  'split-text': 'The ticked sections become a new page, with your edits.',
  'move-title': 'Move sections of “{title}”',
  'move-text': 'The ticked sections move as they are, with your edits.',
  'merge-title': 'Merge “{title}”',
  'merge-text': 'All its sections move, with your edits. Links to it keep working.',
  'instruct-title': 'Instruction for “{title}”',
  'instruct-text':
    'The page is written again to follow it. Your edits stay. Leave it empty to remove it.',
  'instruct-field': 'Instruction',
  'instruct-example': 'Lead with the commands',
  'release-title': 'Release “{title}”',
  'release-text':
    'You shaped this page, so rebuilds keep its title and its notes. Once it is released, they may plan those afresh.',

  'outline-first': 'Outline first',
  'outline-offer':
    '“Outline first” stops after about {requests:# request|# requests} ({cost}), and shows the pages before they are written.',
  'outline-offer-unpriced':
    '“Outline first” stops after about {requests:# request|# requests}, and shows the pages before they are written.',
  'outline-title': 'Proposed pages',
  'outline-planning': 'Planning the pages…',
  'outline-text':
    'Nothing is written yet. A dropped page’s notes go to the other notes of their room.',
  'outline-cost':
    'Writing takes about {requests:# request|# requests} and {time}, and costs about {cost}.',
  'outline-cost-unpriced': 'Writing takes about {requests:# request|# requests} and {time}.',
  'outline-notes': '{count:# note|# notes}: {names}',
  'outline-stays': 'Stays in the wiki',
  'outline-rename': 'Rename',
  'outline-merge': 'Merge',
  'outline-drop': 'Drop',
  'outline-rename-page': 'Rename “{title}”',
  'outline-drop-page': 'Drop “{title}”',
  'outline-write': 'Write pages',
  'outline-undo': 'Undo edit',
  'outline-discard': 'Discard',
  'outline-later': 'Later',
  'outline-kept': 'The outline is kept. The next build writes it.',
  'outline-kept-for-rebuild': 'The outline is kept. The next rebuild writes it.',
} as const;
