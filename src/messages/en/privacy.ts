export const privacyMessages = {
  'withheld-unticked':
    'Leaving out {what} that you unticked: {paths}. “Preview build and choose rooms” in Obsidian changes that.',
  'withheld-not-agreed':
    'Waiting until you agree to send {what}: {paths}. Use “Preview build and choose rooms”.',
  'withheld-moved':
    "Notes that were kept out at the last build have moved to {paths}. They wait until you confirm them, in Obsidian's preview or with --yes, or exclude them again.",
  'kept-changing':
    'Notes kept moving or opting out during the build, so some rooms were left for the next one.',
  'question-kept-out':
    'A note that matches has just been moved or kept out, so nothing was sent. Ask again.',
  'text-may-stay':
    "{path} still has text that is much like an opted-out note's. It counts as your own, so delete it yourself if it should go.",
  'text-stays-unreadable':
    "An opted-out note's text is still in {path}, which cannot be changed as it is not UTF-8. Save the page as UTF-8 and build again, or delete it.",
  'fix-opted-out-unreadable': 'Save the page as UTF-8 and build again, or delete it.',
  'answer-removed':
    'The saved answer {path} was removed, as all that it said came from opted-out notes.',
  'credentials-masked': 'Keys or tokens were masked in what was sent and written of {paths}.',
  'rooms-and-notes': '{rooms:# room|# rooms} and {notes:# note|# notes}',
} as const;
