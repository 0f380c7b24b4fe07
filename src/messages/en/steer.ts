export const steerMessages = {
  'sections-move': 'From “{from}” to “{to}”: {headings}.',
  'page-merges': 'All of “{from}” goes into “{to}”.',
  'page-gathers': 'The new page “{title}” takes {passages:# passage|# passages} from {notes}.',
  'page-gathers-in-room':
    'The new page “{title}” in {room} takes {passages:# passage|# passages} from {notes}. It leaves {elsewhere:# passage|# passages} in other rooms, because pages are grouped by folder.',
  'page-instructed': '“{title}” follows its new instruction.',
  'instruction-removed': '“{title}” has no instruction any more.',
  'page-released': 'The next rebuild may plan the notes of “{title}” afresh.',

  'no-such-page': 'No topic page is called “{name}”.',
  'several-pages': 'Several pages are called “{name}”. Name one of these: {paths}.',
  'no-such-section': '{path} has no section “{heading}”. It has {known}.',
  'no-sections': '{path} has no sections.',
  'no-title': 'The page needs a title.',
  'title-taken': '{path} has that title already.',
  'same-page': '{path} cannot go into itself.',
  'rooms-differ':
    '“{from}” and “{to}” are in different rooms. A page draws on several only when pages are grouped by subject.',
  'note-is-pinned':
    '{path} is pinned by its property "wiki-page", so its text would come back. Change that property first.',
  'subject-not-found':
    'No passage names {names}. Add other words for it, or give notes the property "wiki-page".',
  'instruction-too-long': 'An instruction can have at most {most:# character|# characters}.',

  'outline-needs-model': 'An outline is planned by a model, and none is set.',
  'outline-failed': 'The pages could not be planned. {cause}',
  'outline-stopped':
    'Planning stopped before it was done: it was cancelled, it reached the spending cap, or a note changed.',
  'outline-partly-guessed': 'Some notes were placed by similarity alone. {cause}',
  'outline-waits': 'The pages are written by the outline that was planned earlier.',
  'no-outline': 'No outline is waiting.',
  'not-in-outline': 'The outline has no page “{name}”.',
  'outline-page-exists':
    '“{name}” stays in the wiki as it is, so the outline cannot change it that way. Change the page itself once the wiki is built.',
  'cannot-drop': '“{name}” holds what has no other page, so it cannot be dropped.',
} as const;
