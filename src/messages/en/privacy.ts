import { plural, shortList } from '../amounts';

type Path = { path: string };
type Paths = { paths: string[] };

/** Such as "2 rooms and 1 note". */
function counted(paths: string[]): string {
  const notes = paths.filter((path) => /\.md$/i.test(path)).length;
  const rooms = paths.length - notes;
  return [rooms && plural(rooms, 'room'), notes && plural(notes, 'note')]
    .filter(Boolean)
    .join(' and ');
}

const RESAVE = 'Save the page as UTF-8 and build again, or delete it.';
const PREVIEW = '“Preview build and choose rooms”';

export const privacyMessages = {
  'withheld-unticked': ({ paths }: Paths) =>
    `Leaving out ${counted(paths)} that you unticked: ${shortList(paths, 5)}. ${PREVIEW} in Obsidian changes that.`,
  'withheld-not-agreed': ({ paths }: Paths) =>
    `Waiting until you agree to send ${counted(paths)}: ${shortList(paths, 5)}. Use ${PREVIEW}.`,
  'withheld-moved': ({ paths }: Paths) =>
    `Notes that were kept out at the last build have moved to ${shortList(paths, 5)}. They wait until you confirm them, in Obsidian's preview or with --yes, or exclude them again.`,
  'kept-changing': () =>
    'Notes kept moving or opting out during the build, so some rooms were left for the next one.',
  'question-kept-out': () =>
    'A note that matches has just been moved or kept out, so nothing was sent. Ask again.',
  'text-may-stay': ({ path }: Path) =>
    `${path} still has text that is much like an opted-out note's. It counts as your own, so delete it yourself if it should go.`,
  'text-stays-unreadable': ({ path }: Path) =>
    `An opted-out note's text is still in ${path}, which cannot be changed as it is not UTF-8. ${RESAVE}`,
  'fix-opted-out-unreadable': () => RESAVE,
  'answer-removed': ({ path }: Path) =>
    `The saved answer ${path} was removed, as all that it said came from opted-out notes.`,
  'credentials-masked': ({ paths }: Paths) =>
    `Keys or tokens were masked in what was sent and written of ${shortList(paths, 20)}.`,
};
