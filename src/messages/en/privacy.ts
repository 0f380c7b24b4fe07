import { plural, shortList } from '../amounts';

type Paths = { paths: string[] };

/** Such as "2 rooms and 1 note". */
function counted(paths: string[]): string {
  const notes = paths.filter((path) => /\.md$/i.test(path)).length;
  const rooms = paths.length - notes;
  return [rooms && plural(rooms, 'room'), notes && plural(notes, 'note')]
    .filter(Boolean)
    .join(' and ');
}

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
  'credentials-masked': ({ paths }: Paths) =>
    `Keys or tokens were masked in what was sent and written of ${shortList(paths, 20)}.`,
};
