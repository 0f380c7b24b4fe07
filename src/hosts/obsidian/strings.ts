import {
  dollars,
  duration,
  formatNumber,
  type KindOffer,
  type ModelChoice,
  plural,
  type Progress,
  PROVIDER_IDS,
  PROVIDERS,
  type Settings,
  shortList,
  trafficInWords,
} from '../../index';
import type { BuildReport } from '../..';

const percent = (share: number) => `${Math.floor(share * 100)}%`;

const perMillion = (price: number) => (price < 0.1 ? `$${price}` : dollars(price));

function progress(running: Progress): string {
  const { phase, done, secondsLeft, job } = running;
  if (phase === 'reading') return 'Reading notes…';
  if (phase === 'linking') return 'Linking pages…';
  if (phase === 'waiting' && job) {
    if (job.state !== 'in-progress') return `Batch job ${job.state}`;
    return `Batch job in progress (${formatNumber(job.done)} of ${formatNumber(job.total)})`;
  }
  const left = secondsLeft === undefined ? '' : ` · about ${duration(secondsLeft)} left`;
  return `Building ${percent(done)} · ${trafficInWords(running, Date.now()).join(' · ')}${left}`;
}

const OUTCOMES: Record<BuildReport['outcome'], string> = {
  done: 'Wiki built',
  'fell-back': 'Wiki built, with failures',
  cancelled: 'Wiki build cancelled',
  capped: 'Wiki build stopped at its cap',
  waiting: 'Wiki waits for a batch job',
};

/** Each setting's name and description. */
const FIELDS: Record<keyof Settings, [string, string]> = {
  provider: [
    'Provider',
    'Who runs the model. Ollama, LM Studio and llama.cpp run on your computer.',
  ],
  baseUrl: ['Base URL', 'Leave empty for the provider’s own address.'],
  model: ['Model', 'With none, nothing is sent anywhere and each room gets one merged page.'],
  batchSize: ['Batch size', 'The most notes in one request, from 1 to 25.'],
  sourceFolders: ['Source folders', 'The folders to build from. With none, the whole vault.'],
  exclusions: [
    'Exclusions',
    'Folders or patterns such as **/Private/**. These notes are never sent or copied.',
  ],
  wikiFolder: ['Wiki folder', 'Where the pages go.'],
  roomDepth: ['Room depth', 'Folders deeper than this share their parent’s room. 0 for no limit.'],
  read: ['Also read', 'What is read, and sent to the model, besides the text of your notes.'],
  ignoredProperties: [
    'Properties to leave out',
    'Names, or patterns such as "sync-*". Ids and the keys of plugins are always left out.',
  ],
  contextProperties: ['Context properties', 'Properties that are sent along with each note.'],
  language: ['Language', 'What new pages are written in.'],
  style: ['Style', 'A few words for the model on how to write.'],
  doubleCheck: [
    'Double check',
    'A second request finds statements that change the meaning of their notes. The notes’ own words take their place.',
  ],
  checkModel: [
    'Model for the double check',
    'Another model of the same provider. If empty, the one that writes.',
  ],
  review: [
    'Review changes',
    'What the model writes waits until you accept it, page by page. Opt-outs never wait.',
  ],
  pageTags: ['Copy tags', 'Give each page the tags of its notes.'],
  grouping: [
    'Grouping',
    'By subject, a person or a project gets one page from all folders. By folder, no request mixes folders.',
  ],
  planning: [
    'Planning',
    'A sample costs fewer requests. Its other notes are placed by similarity.',
  ],
  rewritePageAt: [
    'Rewrite a whole page at',
    'The percentage of its sources that must need rewriting. Below it, only sections are rewritten.',
  ],
  dailyRequests: ['Requests per day', 'Automatic updates pause after this many.'],
  previewAbove: [
    'Preview above',
    'A build of at most this many requests starts without asking, unless a room is new.',
  ],
  spendingCap: ['Spending cap', 'US dollars per build, where the price is known. 0 for no cap.'],
  inputPrice: ['Input price', 'US dollars per million tokens.'],
  outputPrice: ['Output price', 'US dollars per million tokens.'],
  batchApi: [
    'Use batch jobs',
    'Half the price at OpenAI and Anthropic, but each round can take 24 hours.',
  ],
  batchFallback: [
    'Finish failed jobs directly',
    'Send what a batch job left unanswered at the full price.',
  ],
  timeout: [
    'Timeout',
    'Seconds for one whole reply. If empty, it grows from 120 with the length of the reply.',
  ],
  idleTimeout: [
    'Idle timeout',
    'Seconds that a reply may bring no text. If empty, 120, or 240 for a reasoning or local model.',
  ],
  concurrency: ['Parallel requests', 'How many run at once.'],
  delay: ['Delay', 'Milliseconds between two requests.'],
  requestsPerMinute: ['Requests per minute', '0 for no limit.'],
  tokensPerMinute: ['Tokens per minute', '0 for no limit.'],
  contextWindow: ['Context window', 'In tokens. If empty, the server is asked.'],
  embeddingModel: [
    'Embedding model',
    'Lets questions find notes by meaning. Empty means by words alone.',
  ],
  embeddingUrl: [
    'Embedding server',
    "The address of a server on this computer. Empty means the provider's.",
  ],
  reasoningEffort: ['Reasoning effort', 'Passed to the model as it is, such as low or high.'],
};

const PLACEHOLDERS: Partial<Record<keyof Settings, string>> = {
  model: 'Choose or type a name',
  language: 'As the notes',
  timeout: 'Automatic',
  idleTimeout: 'Automatic',
  contextWindow: 'Automatic',
  inputPrice: 'List price',
  outputPrice: 'List price',
};

/** Every word of the interface. Summaries and the core's errors come from the core. */
export const strings = {
  name: 'Room Wiki',
  cancel: 'Cancel',
  openSettings: 'Settings',
  progress,
  andMore: (rest: number) => `and ${formatNumber(rest)} more`,
  showMore: (rest: number) => `Show more (${formatNumber(rest)} left)`,
  statusBar: (running?: Progress, last?: BuildReport['outcome']) =>
    running ? `Wiki: ${progress(running)}` : last ? OUTCOMES[last] : 'Wiki',

  commands: {
    build: 'Build wiki',
    buildNotesRoom: "Build this note's room",
    buildRoom: 'Build this room',
    cancel: 'Cancel build',
    preview: 'Preview build and choose rooms',
    rebuild: 'Rebuild rooms from scratch',
    undo: 'Undo last build',
    openWiki: 'Open wiki',
    openPanel: 'Open side panel',
    check: 'Check wiki',
    ask: 'Ask your notes',
    pagesUsing: 'Show pages that use this note',
    remove: 'Remove wiki',
  },

  errors: {
    gone: (path: string) => `${path} is no longer there.`,
    exclusionsUnreadable: (path: string) =>
      `Obsidian’s excluded files could not be read from ${path}, so no note was read.`,
  },

  howToRead: 'To include them, tick them under “Also read” in the settings.',
  suggestSubjects:
    'Your notes are dated or link across folders. Set Grouping to “By subject” in the settings to give each person and project one page.',

  firstRun: {
    title: 'Set up Room Wiki',
    intro:
      'Room Wiki turns each folder of notes into a few wiki pages, and never changes your notes. No note is sent until you have chosen the rooms and seen the estimate.',
    folderTaken: (folder: string) =>
      `“${folder}” already holds your own notes, so the pages go here.`,
    kindSize({ kind, count, tokens }: KindOffer, cost?: number) {
      if (count === 0) return 'none yet';
      const counted = kind === 'properties' ? `in ${plural(count, 'note')}` : formatNumber(count);
      if (cost !== undefined) return `${counted}, about ${dollars(cost).replace('< ', '')}`;
      return tokens === undefined
        ? counted
        : `${counted}, about ${plural(tokens, 'token')} of text`;
    },
    subjectsRecommended:
      'By subject is recommended here, since your notes are dated or link across folders.',
    needsAddress: 'Enter the base URL first.',
    needsRepair: 'Correct the field that is marked first.',
    needsModel: 'Choose a model, or merge without one.',
    needsKey: 'This provider needs an API key.',
    merge: 'Merge without a model',
    proceed: 'Choose rooms',
  },

  key: {
    name: 'API key',
    description: (host: string, required: boolean) =>
      `${required ? '' : 'If the server needs one. '}Kept in this device’s keychain, and sent only to ${host}.`,
    title: 'API key needed',
    missing: (host: string) =>
      `This device has no key for ${host}. Settings sync between devices, but keys do not.`,
    proceed: 'Continue',
  },

  connection: {
    name: 'Connection',
    customAddress: 'The address of an OpenAI-compatible API.',
    description: 'Tries the address, key and model. Sends no note.',
    azureAddress: 'The endpoint of your Azure resource. The model is the name of your deployment.',
    modelNote: ({ price, isProposed }: ModelChoice) =>
      [
        isProposed && 'Suggested',
        price &&
          `${perMillion(price.input)} in, ${perMillion(price.output)} out per million tokens`,
      ]
        .filter(Boolean)
        .join(' · '),
    headers: {
      name: 'Extra headers',
      description: (host: string) =>
        `One “Name: value” to a line. Kept in this device’s keychain, and sent only to ${host}.`,
      invalid: 'Each line must have the form “Name: value”.',
    },
    test: 'Test connection',
    testing: 'Testing…',
  },

  preview: {
    titles: { build: 'Before building', rebuild: 'Rebuild rooms', ask: 'Before asking' },
    verbs: { build: 'Build', rebuild: 'Rebuild', ask: 'Ask' },
    flags: { new: 'New', moved: 'Was kept out' },
    newRooms: (rooms: string[]) => `Not agreed to before: ${shortList(rooms)}.`,
    tickNote: 'A tick also holds for the folders that you later create beneath it.',
    movedNote: 'What was kept out before it was moved or renamed stays out, unless you tick it.',
    limitsLost:
      'Your exclusions and ticks were lost with the damaged settings. Tick only what may be used.',
    rebuildNote: 'They are planned and written afresh, with the current model, language and style.',
    regroupNote: (grouping: string) =>
      `Grouping by ${grouping} plans and writes the pages anew. Your edits stay, and “Undo last build” goes back.`,
    destination: (rooms: number, host: string, model: string) =>
      `Notes from ${plural(rooms, 'ticked room')} will be sent to ${host} (${model}).`,
    nothingSent: 'No model is set, so nothing is sent. Each room gets one merged page.',
    allRooms: 'All rooms',
    columns: {
      notes: 'Changed',
      requests: 'Requests',
      tokens: 'Tokens',
      time: 'Time',
      cost: 'Cost',
    },
    total: 'Estimated total',
    unchanged: 'Nothing to do',
    howToDoubleCheck: 'Turn on “Double check” in the settings.',
    noPrice: 'This model’s price is not known. Enter it below to see the cost.',
    bothPrices: (direct: number, batch: number) =>
      `${dollars(direct)} with direct requests, ${dollars(batch)} with batch jobs.`,
    batchJobs: (on: boolean) =>
      `Batch jobs are ${on ? 'on' : 'off'} in the settings. Each round of them can take 24 hours.`,
    cap: (cap: number) => `The build stops at your spending cap of ${dollars(cap)}.`,
  },

  build: {
    alreadyRunning: 'A build is already running. Wait for it, or use “Cancel build”.',
    noRoom: 'There are no notes to build from here. Check the source folders and exclusions.',
    details: 'Show changes',
    inWikiFolder: (notes: number, folder: string) => ({
      title: 'The wiki folder holds your notes',
      text: `“${folder}” holds ${plural(notes, 'note')} that the wiki uses. Notes in the wiki folder are not read, so their text would leave the wiki. To keep it, cancel and choose another wiki folder in the settings.`,
      action: 'Remove their text',
    }),
    vanished: (notes: number) => ({
      title: 'Many notes are gone',
      text: `${plural(notes, 'note')} that the wiki uses can no longer be found. If the vault is still syncing, cancel and build later.`,
      action: 'Remove their text',
    }),
  },

  noWiki: 'There is no wiki yet. Use “Build wiki” first.',
  undone: (pages: number) =>
    pages > 0 ? `Undid the changes to ${plural(pages, 'page')}.` : 'There is nothing to undo.',
  removed: (pages: number) => `Removed ${plural(pages, 'page')}.`,
  keptPages: (paths: string[]) =>
    paths.length > 0
      ? [`Left alone, as you edited, renamed or saved them: ${shortList(paths, 5)}.`]
      : [],
  undoFirstBuild: {
    title: 'Undo the first build?',
    text: 'That build made the whole wiki, so its pages are deleted, except those that you edited. Obsidian’s “Deleted files” setting decides where they go. Your notes are not touched.',
    action: 'Delete the pages',
  },
  removeWiki: {
    title: 'Remove the wiki?',
    text: 'Its pages are deleted, except those that you edited, renamed or saved. Obsidian’s “Deleted files” setting decides where they go. Automatic updates are switched off. Your notes are not touched.',
    clear: 'Also delete .room-wiki',
    clearNote:
      'It holds text from your notes: the model’s replies, and the history that could undo this. What the command line saved goes too.',
    action: 'Remove wiki',
  },
  pagesUsing: { title: 'Pages that use this note', none: 'No page uses this note.' },

  tabs: { rooms: 'Rooms', ask: 'Ask', check: 'Check' },

  rooms: {
    reading: 'Reading notes…',
    none: 'No notes were found. Check the source folders and exclusions.',
    progress: 'Build progress',
    states: {
      current: 'Current',
      changed: 'Changed',
      building: 'Building',
      done: 'Built',
      merged: 'Merged',
      failed: 'Failed',
      review: 'To review',
      unticked: 'Left out',
      'not-agreed': 'Waiting',
      moved: 'Was kept out',
    },
    woven: (share: number) => `${percent(share)} woven into topic pages`,
    figures: (notes: number, pages: number, share: number) =>
      `${plural(notes, 'note')} · ${plural(pages, 'page')} · ${percent(share)} woven`,
    build: 'Build',
    retry: 'Retry',
    retryAll: 'Retry all',
    choose: 'Choose',
    buildRoom: (room: string) => `Build ${room}`,
    retryRoom: (room: string) => `Retry ${room}`,
    chooseRoom: (room: string) => `Choose ${room}`,
    notes: (notes: number) => plural(notes, 'note'),
  },

  changes: {
    title: 'Last build',
    undo: 'Undo',
    dropped: (count: number) => `${plural(count, 'statement')} dropped`,
    kinds: { created: 'New', updated: 'Updated', removed: 'Removed' },
    hidden: 'A note has opted out since. The next build takes its text off the pages.',
    diff: 'Diff',
    diffOf: (path: string) => `Diff of ${path}`,
    onlyState: 'Only the page’s hidden record of its sources changed.',
    gap: (lines: number) => plural(lines, 'unchanged line'),
  },

  check: {
    again: 'Check again',
    running: 'Checking…',
    verdict: (problems: number, remarks: number) =>
      `${problems > 0 ? plural(problems, 'problem') : 'No problems'}${remarks > 0 ? `, ${plural(remarks, 'remark')}` : ''}.`,
    leftOut: (rooms: string[]) => `Left out: ${shortList(rooms, 20)}.`,
    merged: (rooms: string[]) => `Still merged: ${shortList(rooms, 20)}.`,
  },

  ask: {
    question: 'Question',
    placeholder: 'Ask your notes…',
    followUp: 'Ask a follow-up…',
    submit: 'Send',
    reset: 'New question',
    searching: 'Searching…',
    intro: 'Answers come from your notes, with a link to each source.',
    outcomes: {
      'not-in-notes': 'Your notes do not hold the answer.',
      'no-model': 'No model is set, so there is no answer.',
      failed: 'The model did not answer.',
    },
    gone: (link: string) => `${link} is no longer in the vault.`,
    closest: 'These notes match best.',
    inPage: (page: string) => `In ${page}`,
    save: 'Save as page',
    saved: 'Saved',
  },

  settings: {
    fields: FIELDS,
    placeholders: PLACEHOLDERS,
    headings: {
      advanced: 'Advanced',
      pages: 'Pages',
      updates: 'Updates',
      search: 'Search by meaning',
      cost: 'Cost',
      requests: 'Requests',
    },
    providers: Object.fromEntries(
      PROVIDER_IDS.map((id) => [id, PROVIDERS[id].name || 'Custom endpoint']),
    ),
    grouping: { folders: 'By folder', subjects: 'By subject' },
    kinds: {
      properties: 'Properties',
      pdf: 'PDFs',
      canvas: 'Canvases',
      text: 'Text and HTML files',
      images: 'Pictures in notes',
    },
    planning: { all: 'Every note', sample: 'A sample of each room' },
    automatic: [
      'Update automatically',
      'Build the rooms that you agreed to after notes change, without a preview. Applies to this device only.',
    ] as const,
    add: 'Add',
    remove: (entry: string) => `Remove ${entry}`,
    matches: (notes: number) => (notes > 0 ? plural(notes, 'note') : 'matches no note'),
    holdsNotes: (notes: number) =>
      `This folder holds ${plural(notes, 'note')} of yours. Notes in the wiki folder stay out of the wiki.`,
    invalid: (label: string, problem: string) => `${label} ${problem}.`,
    damaged: (name: keyof Settings, problem: string) =>
      `The saved setting “${FIELDS[name][0]}” ${problem}, so its default is used.`,
    modelCleared: 'Nothing is sent until you check the settings and choose the model again.',
    unreadable:
      'The saved settings could not be read. Nothing is sent until you set up and choose rooms again.',
    copied: (path: string) => `The damaged file is kept as ${path}.`,
  },
};
