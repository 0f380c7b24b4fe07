import * as z from 'zod/mini';
import { RoomWikiError } from './errors';
import { type EmbeddingSettings, isThisComputer, PROVIDER_IDS } from './llm/providers';
import { message, say } from './messages/message';
import { tidyPath } from './sources/globs';
import { type Kind, KINDS } from './sources/kinds';

/** Spelled out, not inferred from the schema, so that the published types do not need zod. */
export interface Settings extends EmbeddingSettings {
  batchSize: number;
  /** Empty means the whole vault. */
  sourceFolders: string[];
  exclusions: string[];
  wikiFolder: string;
  /** Unset, the wiki keeps the depth that it has, at first 0. */
  roomDepth?: number;
  contextProperties: string[];
  /** What is read besides the text of notes. Unset, the wiki keeps its kinds, at first none. */
  read?: Kind[];
  /** Names or globs of properties that are not read. Unset, the wiki keeps those that it has. */
  ignoredProperties?: string[];
  /**
   * With `subjects`, a page may draw on every room. With `folders`, no request mixes rooms. Unset,
   * the wiki keeps the grouping that it has, at first `folders`.
   */
  grouping?: 'folders' | 'subjects';
  /** Empty means the notes' language. */
  language: string;
  style: string;
  /** `sample` asks the model about one batch per room, and places the rest by similarity. */
  planning: 'all' | 'sample';
  /** A page is rewritten whole once over this percentage of its sources needs rewriting. */
  rewritePageAt: number;
  pageTags: boolean;
  /** A second request asks which statements change the meaning of their notes. */
  doubleCheck: boolean;
  /** The model for that, at the same provider. Empty means the one that writes. */
  checkModel: string;
  /** What the model writes waits until the user accepts it. */
  review: boolean;
  /** A build of at most this many requests skips the preview dialog. */
  previewAbove: number;
  /** The most requests that automatic updates make in a day. */
  dailyRequests: number;
}

const text = z.string().check(z.trim());
const list = z._default(z.array(text.check(z.minLength(1))), []);
const whole = (min: number, max: number) => {
  const error = () => say('rule-whole', { min, max });
  return z.int({ error }).check(z.gte(min, { error }), z.lte(max, { error }));
};
const amount = (min: number, max: number) => {
  const error = () => say('rule-number', { min, max });
  return z.number({ error }).check(z.gte(min, { error }), z.lte(max, { error }));
};
const shortText = (max: number) =>
  text.check(z.maxLength(max, { error: () => say('rule-length', { max }) }));
const either = <const T extends string>(first: T, second: T) =>
  z.enum([first, second], { error: () => say('rule-either', { first, second }) });

const folder = z
  .pipe(text, z.transform(tidyPath))
  .check(
    z.refine((path) => path !== '' && !/(^|\/)\./.test(path), {
      error: () => say('rule-folder'),
    }),
  )
  .check(
    z.refine((path) => !/[#|^:*?"<>[\]]|%%/.test(path), {
      error: () => say('rule-signs', { signs: '# | ^ : * ? " < > [ ] %%' }),
    }),
  );

const notKinds = { error: () => say('rule-some-of', { values: KINDS }) };
const kinds = z.pipe(
  z
    .array(z.enum([...KINDS, 'none'], notKinds))
    .check(z.refine((given) => !given.includes('none') || given.length === 1, notKinds)),
  z.transform((given) => KINDS.filter((kind) => given.includes(kind))),
);

const address = text.check(
  z.refine((url) => url === '' || z.url({ protocol: /^https?$/ }).safeParse(url).success, {
    error: () => say('rule-address'),
  }),
);

/** The settings of both hosts, with their defaults and limits. A limit of 0 means none. */
export const settingsSchema = z.object({
  provider: z._default(
    z.enum(PROVIDER_IDS, { error: () => say('rule-one-of', { values: PROVIDER_IDS }) }),
    'openai',
  ),
  /** Empty means the provider's own address. */
  baseUrl: z._default(address, ''),
  /** Empty means that nothing is sent anywhere. */
  model: z._default(text, ''),
  batchSize: z._default(whole(1, 25), 25),
  /** Seconds for one whole reply. Unset, it grows from 120 with the expected output. */
  timeout: z.optional(amount(0.01, 86_400)),
  /** Seconds that a streamed reply may bring no text. Unset, it is 120 or 240. */
  idleTimeout: z.optional(amount(0.01, 86_400)),
  /** Milliseconds between the starts of two requests. */
  delay: z._default(whole(0, 600_000), 0),
  concurrency: z._default(whole(1, 64), 4),
  /** In tokens. Unset, the server is asked. */
  contextWindow: z.optional(whole(2048, 10_000_000)),
  reasoningEffort: z._default(text, ''),
  embeddingModel: z._default(text, ''),
  // Agreement is given for the provider's host alone.
  embeddingUrl: z._default(
    address.check(
      z.refine((url) => url === '' || isThisComputer(url), {
        error: () => say('rule-local'),
      }),
    ),
    '',
  ),
  requestsPerMinute: z._default(whole(0, 1_000_000), 0),
  tokensPerMinute: z._default(whole(0, 1_000_000_000), 0),
  batchApi: z._default(z.boolean(), false),
  /** Sends what a batch job failed to answer as direct requests, at the full price. */
  batchFallback: z._default(z.boolean(), false),
  /** US dollars per million tokens. */
  inputPrice: z.optional(amount(0, 10_000)),
  outputPrice: z.optional(amount(0, 10_000)),
  /** US dollars per build. */
  spendingCap: z._default(amount(0, 1_000_000), 0),

  sourceFolders: list,
  exclusions: list,
  wikiFolder: z._default(folder, 'Wiki'),
  roomDepth: z.optional(whole(0, 32)),
  contextProperties: list,
  read: z.optional(kinds),
  ignoredProperties: z.optional(z.array(text.check(z.minLength(1)))),
  grouping: z.optional(either('folders', 'subjects')),

  language: z._default(shortText(60), ''),
  style: z._default(shortText(1000), ''),
  planning: z._default(either('all', 'sample'), 'all'),
  rewritePageAt: z._default(whole(0, 100), 70),
  pageTags: z._default(z.boolean(), true),
  doubleCheck: z._default(z.boolean(), false),
  checkModel: z._default(text, ''),
  review: z._default(z.boolean(), false),

  previewAbove: z._default(whole(0, 10_000), 3),
  dailyRequests: z._default(whole(1, 100_000), 100),
} satisfies Record<keyof Settings, z.ZodMiniType>);

/** The settings that shape a wiki, which it remembers. They apply while they are not given. */
export type Remembered = Pick<Settings, 'grouping' | 'roomDepth' | 'read' | 'ignoredProperties'>;

export const rememberedSchema = z.pick(settingsSchema, {
  grouping: true,
  roomDepth: true,
  read: true,
  ignoredProperties: true,
});

export const REMEMBERED_DEFAULTS: Required<Remembered> = {
  grouping: 'folders',
  roomDepth: 0,
  read: [],
  ignoredProperties: [],
};

/** Those of the remembered settings that are set. */
export function rememberedOf(settings: Settings): Remembered {
  const entries = Object.entries(rememberedSchema.parse(settings));
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export interface SettingProblem {
  name: keyof Settings;
  /** Completes a sentence that starts with the setting's name. */
  message: string;
}

/** Reads settings field by field, so that one bad value costs only itself. */
export function readSettings(saved: unknown): { settings: Settings; problems: SettingProblem[] } {
  const given = z.catch(z.record(z.string(), z.unknown()), {}).parse(saved);
  // The first release's plugin saved every default, which was no choice of the user's.
  if (given.roomDepth === 0 && 'firstRunDone' in given && !given.isDepthChosen)
    delete given.roomDepth;
  const problems = new Map<keyof Settings, string>();
  const { error } = settingsSchema.safeParse(given, { error: () => say('rule-form') });
  for (const issue of error?.issues ?? [])
    problems.set(issue.path[0] as keyof Settings, issue.message);
  const sound = Object.entries(given).filter(([name]) => !problems.has(name as keyof Settings));
  return {
    settings: settingsSchema.parse(Object.fromEntries(sound)),
    problems: [...problems].map(([name, message]) => ({ name, message })),
  };
}

/** Fills in the defaults. An unknown name is an error too: a misspelt exclusion would send notes. */
export function parseSettings(given: Partial<Settings>): Settings {
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(settingsSchema.shape, name));
  if (unknown) throw new RoomWikiError('usage', message('unknown-setting', { name: unknown }));
  const { settings, problems } = readSettings(given);
  if (problems[0]) throw new RoomWikiError('usage', message('invalid-setting', problems[0]));
  return settings;
}
