import { plural, shortList } from '../amounts';

type Page = { path: string };
type Move = { from: string; to: string };
type Gathering = { title: string; passages: number; notes: string[] };

const quoted = (names: string[]) => names.map((name) => `“${name}”`).join(', ');

export const steerMessages = {
  'sections-move': ({ from, to, headings }: Move & { headings: string[] }) =>
    `From “${from}” to “${to}”: ${quoted(headings)}.`,
  'page-merges': ({ from, to }: Move) => `All of “${from}” goes into “${to}”.`,
  'page-gathers': ({ title, passages, notes }: Gathering) =>
    `The new page “${title}” takes ${plural(passages, 'passage')} from ${shortList(notes)}.`,
  'page-gathers-in-room': (it: Gathering & { room: string; elsewhere: number }) =>
    `The new page “${it.title}” in ${it.room} takes ${plural(it.passages, 'passage')} from ${shortList(it.notes)}. It leaves ${plural(it.elsewhere, 'passage')} in other rooms, because pages are grouped by folder.`,
  'page-instructed': ({ title }: { title: string }) => `“${title}” follows its new instruction.`,
  'instruction-removed': ({ title }: { title: string }) =>
    `“${title}” has no instruction any more.`,
  'page-released': ({ title }: { title: string }) =>
    `The next rebuild may plan the notes of “${title}” afresh.`,

  'no-such-page': ({ name }: { name: string }) => `No topic page is called “${name}”.`,
  'several-pages': ({ name, paths }: { name: string; paths: string[] }) =>
    `Several pages are called “${name}”. Name one of these: ${paths.join(', ')}.`,
  'no-such-section': ({ path, heading, known }: Page & { heading: string; known: string[] }) =>
    known.length > 0
      ? `${path} has no section “${heading}”. It has ${quoted(known)}.`
      : `${path} has no sections.`,
  'no-title': () => 'The page needs a title.',
  'title-taken': ({ path }: Page) => `${path} has that title already.`,
  'same-page': ({ path }: Page) => `${path} cannot go into itself.`,
  'rooms-differ': ({ from, to }: Move) =>
    `“${from}” and “${to}” are in different rooms. A page draws on several only when pages are grouped by subject.`,
  'note-is-pinned': ({ path }: Page) =>
    `${path} is pinned by its property "wiki-page", so its text would come back. Change that property first.`,
  'subject-not-found': ({ names }: { names: string[] }) =>
    `No passage names ${quoted(names)}. Add other words for it, or give notes the property "wiki-page".`,
  'instruction-too-long': ({ most }: { most: number }) =>
    `An instruction can have at most ${plural(most, 'character')}.`,

  'outline-needs-model': () => 'An outline is planned by a model, and none is set.',
  'outline-failed': ({ cause }: { cause: string }) => `The pages could not be planned. ${cause}`,
  'outline-stopped': () =>
    'Planning stopped before it was done: it was cancelled, it reached the spending cap, or a note changed.',
  'outline-partly-guessed': ({ cause }: { cause: string }) =>
    `Some notes were placed by similarity alone. ${cause}`,
  'outline-waits': () => 'The pages are written by the outline that was planned earlier.',
  'no-outline': () => 'No outline is waiting.',
  'not-in-outline': ({ name }: { name: string }) => `The outline has no page “${name}”.`,
  'outline-page-exists': ({ name }: { name: string }) =>
    `“${name}” stays in the wiki as it is, so the outline cannot change it that way. Change the page itself once the wiki is built.`,
  'cannot-drop': ({ name }: { name: string }) =>
    `“${name}” holds what has no other page, so it cannot be dropped.`,
};
