import { Option } from 'commander';
import {
  KINDS,
  parseDollars,
  PROVIDER_IDS,
  REMEMBERED_DEFAULTS,
  RoomWikiError,
  type Settings,
  settingsSchema,
} from '../../index';
import type { Io } from './terminal';

interface Flag {
  name: string;
  kind: 'text' | 'number' | 'dollars' | 'list' | 'switch';
  /** What the help calls its value. */
  value: string;
  help: string;
}

const flag = (kind: Flag['kind']) => (usage: string, help: string) => {
  const [name = '', value = ''] = usage.split(' ');
  return { name, kind, value, help };
};
const [text, number, list, toggle] = [flag('text'), flag('number'), flag('list'), flag('switch')];
const dollars = flag('dollars');

/** Each setting's flag. Its variable has the same name: `--batch-size` is ROOM_WIKI_BATCH_SIZE. */
export const FLAGS: Record<keyof Settings, Flag> = {
  sourceFolders: list('source DIR', 'build only from this folder'),
  exclusions: list('exclude GLOB', 'leave these notes out of this run'),
  wikiFolder: text('wiki DIR', 'the folder in the vault that gets the pages'),
  roomDepth: number('room-depth N', "deeper folders share their ancestor's room; 0 for no limit"),
  contextProperties: list('context-property NAME', 'a property to send along with each note'),
  read: list('read KIND', `also read ${KINDS.join(', ')}; or none`),
  ignoredProperties: list('ignore-property NAME', 'a property not to read; may be a glob'),

  provider: text('provider NAME', PROVIDER_IDS.join(', ')),
  baseUrl: text('base-url URL', "the API's address; alone, it means a custom endpoint"),
  model: text('model NAME', 'without one, notes are merged and nothing is sent'),
  batchSize: number('batch-size N', 'the most notes in one request, from 1 to 25'),
  timeout: number('timeout SECONDS', 'for one whole reply; unset, it grows from 120'),
  idleTimeout: number('idle-timeout SECONDS', 'for a reply that brings no text; unset, 120 or 240'),
  delay: number('delay MS', 'between the starts of two requests'),
  concurrency: number('concurrency N', 'requests at once'),
  contextWindow: number('context-window TOKENS', "the model's; unset, the server is asked"),
  embeddingModel: text('embedding-model NAME', 'search by meaning too, with this model'),
  embeddingUrl: text('embedding-url URL', 'a server on this computer for that model'),
  reasoningEffort: text('reasoning-effort LEVEL', 'passed to models that reason'),
  requestsPerMinute: number('requests-per-minute N', '0 for no limit'),
  tokensPerMinute: number('tokens-per-minute N', '0 for no limit'),
  batchApi: toggle('batch-api', "use the provider's half-price batch jobs"),
  batchFallback: toggle('batch-fallback', 'send what a batch job failed to answer at full price'),
  inputPrice: dollars('input-price USD', 'per million input tokens'),
  outputPrice: dollars('output-price USD', 'per million output tokens'),
  spendingCap: dollars('spending-cap USD', 'per build; 0 for no limit'),
  previewAbove: number('preview-above N', 'on a terminal, show the estimate above N requests'),
  dailyRequests: number('daily-requests N', 'the most requests that watch makes in a day'),

  language: text('language NAME', "of the pages; unset, the notes' own"),
  style: text('style TEXT', 'a wish about the writing'),
  grouping: text('grouping MODE', 'folders, or subjects for pages that draw on every room'),
  planning: text('planning MODE', 'all, or sample to plan one batch per room'),
  rewritePageAt: number('rewrite-page-at PERCENT', 'rewrite a page whole once this much changed'),
  doubleCheck: toggle('double-check', 'have a model check statements for changes of meaning'),
  checkModel: text('check-model NAME', 'the model for --double-check; unset, the one that writes'),
  review: toggle('review', 'have what the model writes wait until you accept it'),
  pageTags: toggle('page-tags', "give pages their notes' tags"),
};

/** These settings may hold a login. */
export const ADDRESSES: (keyof Settings)[] = ['baseUrl', 'embeddingUrl'];

const SETTING_FLAGS = Object.entries(FLAGS) as [keyof Settings, Flag][];

/** Commander's parsed options: the commands' own, and the settings, which are not yet checked. */
export interface Flags {
  json?: boolean;
  configDir?: string;
  room?: string[];
  yes?: boolean;
  dryRun?: boolean;
  rebuild?: boolean;
  retry?: boolean;
  showDropped?: boolean;
  wait?: boolean;
  debounce?: string;
  longestWait?: string;
  today?: string;
  followUp?: string[];
  save?: boolean;
  reset?: boolean;
  accept?: string[];
  reject?: string[];
  acceptAll?: boolean;
  rejectAll?: boolean;
  doubleCheck?: boolean;
  discard?: boolean;
  merge?: string[];
  drop?: string[];
  rename?: string[];
  [setting: string]: unknown;
}

export function variableOf(flagName: string): string {
  return `ROOM_WIKI_${flagName.toUpperCase().replaceAll('-', '_')}`;
}

export function repeatable(usage: string, help: string): Option {
  const collect = (value: string, earlier: string[] = []) => [...earlier, value];
  return new Option(usage, `${help} (repeats)`).argParser(collect);
}

export function settingOptions(): Option[] {
  const defaults = { ...settingsSchema.parse({}), ...REMEMBERED_DEFAULTS };
  return SETTING_FLAGS.flatMap(([setting, { name, kind, value, help }]) => {
    const usage = `--${name} <${value}>`;
    if (kind === 'list') return repeatable(usage, help);
    const standard = defaults[setting];
    const described = standard ? `${help} (default: ${String(standard)})` : help;
    if (kind !== 'switch') return new Option(usage, described);
    return [new Option(`--${name}`, described), new Option(`--no-${name}`).hideHelp()];
  });
}

/** Applied to a value before it is checked. */
type Prepare = Partial<Record<keyof Settings, (value: string, origin: string) => string>>;

/** The settings that flags and variables give. A bad value is an error. */
export function givenSettings(flags: Flags, env: Io['env'], prepare: Prepare): Partial<Settings> {
  const settings: Record<string, unknown> = {};
  for (const [setting, { name, kind }] of SETTING_FLAGS) {
    const flagged = flags[new Option(`--${name}`).attributeName()] as Given | undefined;
    const given = flagged ?? (env[variableOf(name)]?.trim() || undefined);
    if (given === undefined) continue;

    const origin = flagged === undefined ? variableOf(name) : `--${name}`;
    const value = convert(given, kind, (text) => prepare[setting]?.(text, origin) ?? text);
    const { data, error } = settingsSchema.shape[setting].safeParse(value);
    if (error) {
      const said = error.issues[0]?.message;
      const rule = said?.startsWith('must') ? said : (RULES[kind] ?? said);
      // An address that cannot be parsed may have a password anywhere before its last `@`.
      const shown = ADDRESSES.includes(setting)
        ? String(given).replace(/^.*@/, '…@')
        : String(given);
      throw new RoomWikiError('usage', `${origin} ${rule}, but is "${shown}".`);
    }
    settings[setting] = data;
  }
  return settings;
}

type Given = string | string[] | boolean;

const RULES: Partial<Record<Flag['kind'], string>> = {
  switch: 'must be true or false',
  list: 'must not be empty',
};

function convert(given: Given, kind: Flag['kind'], prepare: (text: string) => string): unknown {
  if (typeof given === 'boolean') return given;
  if (Array.isArray(given)) return given.map(prepare);
  switch (kind) {
    case 'text':
      return prepare(given);
    case 'number':
      return given.trim() === '' ? NaN : Number(given);
    case 'dollars':
      return parseDollars(given);
    case 'switch':
      if (/^(1|true|yes|on)$/i.test(given)) return true;
      return /^(0|false|no|off)$/i.test(given) ? false : given;
    case 'list':
      // A comma between braces belongs to a glob.
      return (given.match(/(?:\{[^{}]*\}|[^,\n])+/g) ?? []).map((item) => prepare(item.trim()));
  }
}
