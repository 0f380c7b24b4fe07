export const buildMessages = {
  'newer-format': '{path} was written by a newer Room Wiki. Update Room Wiki to go on.',
  'write-failed': 'Could not write {path}: {cause}',
  'locked-by-obsidian':
    'Another build of this vault is running in Obsidian. If it crashed, its lock expires within {seconds} seconds.',
  'locked-by-process':
    'Another build of this vault is running as process {pid}. If it crashed, its lock expires within {seconds} seconds.',
  'notes-vanished':
    '{count} notes that the wiki was built from have vanished, as in a vault that is only half synced. Their text is removed only once you confirm that they are meant to be gone.',
  'notes-in-wiki-folder':
    'The wiki folder “{folder}” holds {count:# note|# notes} that the wiki was built from. Notes there are not read, so their text would leave the wiki. Choose another wiki folder, or confirm that it should go.',
  'page-is-copy':
    '{path} is a copy of {original}, perhaps from a sync conflict. It is not updated: move any edits over, and delete it.',
  'page-is-damaged':
    '{path} is damaged: neither its hidden state nor its properties say what page it is. It is left as it is, and its notes go to a new one: move any edits over, and delete it.',
  'page-was-damaged': 'The hidden state of {path} was damaged or incomplete, and is repaired.',
  'page-was-merged':
    "{path} held two devices' versions or conflict markers from a merge, and is one page again.",
  'text-set-aside':
    'Some cited text in {path} may be outdated or yours. It stands under “To compare” at the end of the page.',
  'page-restored':
    '{path} had been deleted, and is restored. To keep notes of {room} out of the wiki, give them the property "wiki: false" or add an exclusion.',
  'subject-restored':
    '{path} had been deleted, and is restored. To keep its notes out of the wiki, give them the property "wiki: false" or add an exclusion.',
  'edited-during-build':
    '{path} was edited during the build, so it was not overwritten. Build again to update it.',
  'edit-collides': 'Your edit and the notes collide in {path}. Both versions are there, marked.',
  'own-words-stay':
    "An opted-out note's text has left {path}. Your own words there stay; see that they give nothing away.",
  'linking-failed': 'The pages are built, but their links and the index are not: {cause}',

  'rooms-fell-back': '{cause} {rooms} fell back to {count:a merged page|merged pages}.',
  'update-failed': 'The automatic update failed, and will be tried again. {cause}',
  'daily-cap-reached':
    'Automatic updates have reached their limit of {requests:# request|# requests} a day. The rest follows tomorrow, or with a build that you start.',
} as const;
