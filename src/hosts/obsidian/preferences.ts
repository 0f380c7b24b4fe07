import { Events, type Plugin } from 'obsidian';
import * as z from 'zod/mini';
import {
  endpointOf,
  hash,
  inWords,
  keyWarning,
  messageOf,
  namedDestination,
  parseHeaders,
  readSettings,
  REMEMBERED_DEFAULTS,
  say,
  type Settings,
} from '../../index';
import { RoomChoices, roomChoicesSchema } from '../room-choices';
import { asideSchema, switchConnection } from './connections';
import { hasLogins, storeLogins, withLogins } from './logins';

/** What data.json holds beside the settings. */
const choicesSchema = z.object({
  firstRunDone: z.catch(z.boolean(), false),
  /** Tells a room depth of 0 from the default that the first release saved. */
  isDepthChosen: z.catch(z.optional(z.boolean()), undefined),
  ...roomChoicesSchema.shape,
  /** The host in the first release's settings, until its rooms are marked as agreed. */
  firstReleaseHost: z.catch(z.optional(z.string()), undefined),
  ...asideSchema.shape,
});

type Choices = z.infer<typeof choicesSchema>;

/** What must not sync: two devices that both update by themselves would pay twice. */
type DeviceItem = 'automatic' | 'ledger' | 'last-build' | 'draft';

/** If one of these is damaged, its default could send private notes, or use an unchosen vendor. */
const LIMITS_ON_SENDING: (keyof Settings)[] = [
  'provider',
  'baseUrl',
  'exclusions',
  'sourceFolders',
];

/** Synced settings, and this device's keys and choices. Triggers `change`. */
export class Preferences extends Events {
  settings = readSettings({}).settings;
  choices = choicesSchema.parse({});
  /** Changed through `changeRooms`. */
  rooms = new RoomChoices(this.choices);
  /** What the wiki remembered when it was last asked. It stands for the settings that are unset. */
  remembered = REMEMBERED_DEFAULTS;
  private readonly foundDestinations = new Map<string, string>();
  /** Kept whole, so that fields of a newer version survive. */
  private saved: Record<string, unknown> = {};

  constructor(private readonly plugin: Plugin) {
    super();
  }

  /** Returns a sentence for each thing that was damaged. */
  async load(): Promise<string[]> {
    // Obsidian gives null for no file, and undefined for one that it cannot parse.
    const data: unknown = await this.plugin.loadData();
    const saved = z.record(z.string(), z.unknown()).safeParse(data === null ? {} : data).data;
    const { settings, problems } = readSettings(saved);
    const limitsLost =
      !saved ||
      !z.optional(z.array(z.string())).safeParse(saved.untickedRooms).success ||
      problems.some(({ name }) => name === 'exclusions' || name === 'sourceFolders');
    const isFirstRelease = settings.model !== '' && !saved?.agreedRooms;
    const damage = this.apply({
      ...withLogins(saved ?? {}, this.plugin.app.secretStorage),
      ...(isFirstRelease && { firstReleaseHost: endpointOf(settings).host }),
      ...(limitsLost && { limitsLost, agreedRooms: {}, firstReleaseHost: undefined }),
    });
    if (!saved) damage.push(say('settings-unreadable'));
    if (limitsLost)
      damage.push(
        await this.keepCopy().then((path) => say('settings-copied', { path }), messageOf),
      );
    // The first release saved them.
    if (saved && hasLogins(saved)) await this.update({});
    return damage;
  }

  /** The next change overwrites the file. The same damage gives the same name. */
  private async keepCopy(): Promise<string> {
    const { app, manifest } = this.plugin;
    const folder = manifest.dir ?? `${app.vault.configDir}/plugins/${manifest.id}`;
    const text = await app.vault.adapter.read(`${folder}/data.json`);
    const copy = `${folder}/data.damaged-${hash(text, 6)}.json`;
    await app.vault.adapter.write(copy, text);
    return copy;
  }

  /** The values must be valid: see `problemWith`. */
  async update(values: Partial<Settings & Choices>): Promise<void> {
    const depth = 'roomDepth' in values && { isDepthChosen: true };
    this.apply({
      ...this.saved,
      ...this.choices,
      ...switchConnection(this.settings, values, this.choices),
      ...depth,
    });
    const data = { ...this.saved, ...this.settings, ...this.choices };
    await this.plugin.saveData(storeLogins(data, this.plugin.app.secretStorage));
  }

  /** Takes effect at once, and saves only if something changed. */
  async changeRooms(change: (rooms: RoomChoices) => void, more: Partial<Settings & Choices> = {}) {
    const before = { ...this.settings, ...this.choices, ...this.rooms.toSave() };
    change(this.rooms);
    const values = { ...more, ...this.rooms.toSave() };
    if (JSON.stringify({ ...before, ...values }) !== JSON.stringify(before))
      await this.update(values);
  }

  /** The host that notes go to, if any. Agreements are kept by it. */
  get destination(): string | undefined {
    const { model, embeddingModel, embeddingUrl } = this.settings;
    if (!model && (!embeddingModel || embeddingUrl)) return undefined;
    return this.foundDestinations.get(this.connection) ?? namedDestination(this.settings);
  }

  /** Learns the destination from the server, where only that can tell. */
  async locate(find: () => Promise<string>): Promise<void> {
    const { connection } = this;
    this.foundDestinations.set(connection, await find());
  }

  private get connection(): string {
    return `${endpointOf(this.settings).baseUrl} ${this.settings.model}`;
  }

  /** A setting as it applies now. */
  inForce(name: keyof Settings): Settings[keyof Settings] {
    return this.settings[name] ?? (this.remembered as Partial<Settings>)[name];
  }

  problemWith(name: keyof Settings, value: unknown): string | undefined {
    return readSettings({ [name]: value }).problems[0]?.message;
  }

  get isSetUp(): boolean {
    return this.choices.firstRunDone || this.settings.model !== '';
  }

  /** The key for the host that the settings name now. */
  get apiKey(): string | undefined {
    return this.plugin.app.secretStorage.getSecret(this.secretId) || undefined;
  }

  set apiKey(key: string | undefined) {
    this.plugin.app.secretStorage.setSecret(this.secretId, key?.trim() ?? '');
    this.trigger('change');
  }

  /** Extra request headers for that host, as typed. They often hold a key, so they are kept as one. */
  get headers(): string {
    return this.plugin.app.secretStorage.getSecret(this.headersId) ?? '';
  }

  set headers(lines: string) {
    this.plugin.app.secretStorage.setSecret(this.headersId, lines.trim());
    this.trigger('change');
  }

  get credentials() {
    return { apiKey: this.apiKey, headers: parseHeaders(this.headers) };
  }

  get lacksKey(): boolean {
    return this.settings.model !== '' && endpointOf(this.settings).needsKey && !this.apiKey;
  }

  get keyWarning(): string | undefined {
    return inWords(keyWarning(this.settings, this.apiKey));
  }

  /** Whether this device updates the wiki by itself. */
  get isAutomatic(): boolean {
    return this.onDevice('automatic') !== undefined;
  }

  set isAutomatic(isOn: boolean) {
    this.saveOnDevice('automatic', isOn ? 'on' : undefined);
  }

  onDevice(item: DeviceItem): string | undefined {
    const value: unknown = this.plugin.app.loadLocalStorage(`room-wiki-${item}`);
    return typeof value === 'string' ? value : undefined;
  }

  saveOnDevice(item: DeviceItem, value: string | undefined): void {
    this.plugin.app.saveLocalStorage(`room-wiki-${item}`, value ?? null);
    this.trigger('change');
  }

  /** An id has no dots, so the hash tells `a.b.com` from `a-b.com`. */
  private get secretId(): string {
    const { host } = endpointOf(this.settings);
    return `room-wiki-${host.replace(/[^a-z0-9]+/g, '-').slice(0, 40)}-${hash(host)}`;
  }

  private get headersId(): string {
    return `room-wiki-headers-${hash(endpointOf(this.settings).host)}`;
  }

  private apply(saved: Record<string, unknown>): string[] {
    const { settings, problems } = readSettings(saved);
    const damage = problems.map(({ name, message }) =>
      say('settings-damaged', { label: say(`field-${name}`), problem: message }),
    );
    if (settings.model && problems.some(({ name }) => LIMITS_ON_SENDING.includes(name))) {
      settings.model = '';
      damage.push(say('settings-model-cleared'));
    }
    this.saved = saved;
    this.settings = settings;
    this.choices = choicesSchema.parse(saved);
    this.rooms = new RoomChoices(this.choices);
    this.trigger('change');
    return damage;
  }
}
