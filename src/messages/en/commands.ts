// What the CLI's init, status and review say.
import { plural, shortList } from '../amounts';

type Count = { count: number };
type File = { path: string };
type Question = { standing: string };

export const commandMessages = {
  'init-damaged': ({ path }: File) =>
    `${path} cannot be read, and may hold exclusions. Repair it, or start over with "room-wiki init --reset".`,
  'init-secret': ({ flag }: { flag: string }) =>
    `Nothing was saved, because --${flag} seems to hold a key or password. Give it in its variable, or the key in ROOM_WIKI_API_KEY.`,
  'init-cancelled': () => 'Nothing was saved.',
  'init-ask-provider': ({ names, standing }: Question & { names: string[] }) =>
    `Providers: ${names.join(', ')}.\nProvider [${standing}]: `,
  'init-ask-address': ({ standing }: Question) =>
    standing ? `The API's address [${standing}]: ` : "The API's address: ",
  'init-ask-model': ({ standing }: Question) =>
    standing ? `Model [${standing}]: ` : 'Model (with none, nothing is sent): ',
  'init-ask-grouping': ({ standing }: Question) => `Grouping [${standing}]: `,
  'init-ask-read': ({ found, standing }: Question & { found: string[] }) =>
    `Besides the notes' text, there is: ${found.join(', ')}.\nWhich of these to read, or none [${standing}]: `,
  'init-groupings': () =>
    'With the grouping "folders", each folder gets its own pages and no request mixes folders. With "subjects", a person or project gets one page from all folders.',
  'init-subjects': () =>
    '"subjects" is recommended here, since the notes are dated or link across folders.',
  'init-choose-grouping': ({ standing }: Question) =>
    `The grouping is "${standing}". To choose, pass --grouping folders or --grouping subjects.`,
  'init-plugin-differs': ({ flags }: { flags: string[] }) =>
    `The plugin has another value for ${shortList(flags)}, so each would undo the other's builds. Set the same in Obsidian.`,
  'init-folder-taken': ({ taken, folder }: { taken: string; folder: string }) =>
    `${taken} already holds your own notes, so the pages go to ${folder}.`,
  'init-needs-key': () => 'The key is never saved. Set ROOM_WIKI_API_KEY before you build.',
  'init-saved': ({ path }: File) => `Saved in ${path}:`,
  'init-saved-nothing': () => 'No choice is saved. Pass flags such as --provider and --model.',
  'init-next': () => 'Next, "room-wiki build --dry-run" shows what a build would cost.',

  'status-heads': () => 'Room\tState\tNotes\tPages\tWoven',
  'status-current': () => 'Current',
  'status-changed': () => 'Changed',
  'status-merged': () => 'Merged',
  'status-failed': () => 'Failed',
  'status-review': () => 'To review',
  'status-unticked': () => 'Left out',
  'status-not-agreed': () => 'Waiting',
  'status-moved': () => 'Was kept out',
  'status-no-notes': () => 'No notes were found. Check the source folders and exclusions.',
  'status-model': ({ model, host }: { model: string; host: string }) =>
    `Model: ${model} at ${host}.`,
  'status-no-model': () => 'No model is set.',
  'status-jobs': () => 'A batch job is pending. The next build collects it.',
  'status-last-build': () => 'The last build, which "room-wiki undo" reverses:',
  'status-hidden': () =>
    'A note has opted out since the last build. The next one takes its text off the pages.',
  'status-to-review': () => 'Waiting for "room-wiki review":',
  'status-more': ({ count }: Count) => `and ${plural(count, 'more page')}, which --json lists`,
  'page-created': ({ path }: File) => `${path} (new)`,
  'page-updated': ({ path }: File) => `${path} (updated)`,
  'page-removed': ({ path }: File) => `${path} (removed)`,

  'review-how': () => 'To see the changes, run "room-wiki review".',
  'review-how-to-decide': () =>
    'To decide, pass --accept PAGE, --reject PAGE, --accept-all or --reject-all.',
  'review-none': () => 'No change waits for review.',
  'review-notes': ({ paths }: { paths: string[] }) => `Changed by: ${shortList(paths)}`,
  'review-gap': ({ count }: Count) => `… ${plural(count, 'unchanged line')}`,
  'review-ask': ({ number, count }: Count & { number: number }) =>
    `Page ${number} of ${count}. Accept it? [y]es, [n]o, [s]kip, [a]ll the rest, [q]uit: `,
  'review-cancelled': () => 'Cancelled. Every change still waits.',
  'review-unknown': ({ name }: { name: string }) =>
    `No change waits for "${name}". "room-wiki review" lists those that do.`,
  'review-both': ({ path }: File) => `${path} cannot be both accepted and rejected.`,
};
