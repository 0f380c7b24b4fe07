/** What the CLI's init, status and review say. The CLI is English, so these have no translation. */
export const commandMessages = {
  'init-damaged':
    '{path} cannot be read, and may hold exclusions. Repair it, or start over with "room-wiki init --reset".',
  'init-secret':
    'Nothing was saved, because --{flag} seems to hold a key or password. Give it in its variable, or the key in ROOM_WIKI_API_KEY.',
  'init-cancelled': 'Nothing was saved.',
  'init-ask-provider': 'Providers: {names}.\nProvider [{standing}]: ',
  'init-ask-address': "The API's address [{standing}]: ",
  'init-ask-first-address': "The API's address: ",
  'init-ask-model': 'Model [{standing}]: ',
  'init-ask-first-model': 'Model (with none, nothing is sent): ',
  'init-ask-grouping': 'Grouping [{standing}]: ',
  'init-ask-read':
    "Besides the notes' text, there is: {found}.\nWhich of these to read, or none [{standing}]: ",
  'init-groupings':
    'With the grouping "folders", each folder gets its own pages and no request mixes folders. With "subjects", a person or project gets one page from all folders.',
  'init-subjects':
    '"subjects" is recommended here, since the notes are dated or link across folders.',
  'init-choose-grouping':
    'The grouping is "{standing}". To choose, pass --grouping folders or --grouping subjects.',
  'init-plugin-differs':
    "The plugin has another value for {flags}, so each would undo the other's builds. Set the same in Obsidian.",
  'init-folder-taken': '{taken} already holds your own notes, so the pages go to {folder}.',
  'init-needs-key': 'The key is never saved. Set ROOM_WIKI_API_KEY before you build.',
  'init-saved': 'Saved in {path}:',
  'init-saved-nothing': 'No choice is saved. Pass flags such as --provider and --model.',
  'init-next': 'Next, "room-wiki build --dry-run" shows what a build would cost.',

  'status-heads': 'Room\tState\tNotes\tPages\tWoven',
  'status-model': 'Model: {model} at {host}.',
  'status-no-model': 'No model is set.',
  'status-jobs': 'A batch job is pending. The next build collects it.',
  'status-last-build': 'The last build, which "room-wiki undo" reverses:',
  'status-hidden':
    'A note has opted out since the last build. The next one takes its text off the pages.',
  'status-to-review': 'Waiting for "room-wiki review":',
  'status-more': 'and {count:# more page|# more pages}, which --json lists',
  'page-created': '{path} (new)',
  'page-updated': '{path} (updated)',
  'page-removed': '{path} (removed)',

  'review-how': 'To see the changes, run "room-wiki review".',
  'review-how-to-decide':
    'To decide, pass --accept PAGE, --reject PAGE, --accept-all or --reject-all.',
  'review-gap': '… {count:# unchanged line|# unchanged lines}',
  'review-ask':
    'Page {number} of {count}. Accept it? [y]es, [n]o, [s]kip, [a]ll the rest, [q]uit: ',
  'review-cancelled': 'Cancelled. Every change still waits.',
  'review-unknown': 'No change waits for "{name}". "room-wiki review" lists those that do.',
  'review-both': '{path} cannot be both accepted and rejected.',
} as const;
