import {
  endpointOf,
  type HostWiki,
  ignoredByGit,
  inWords,
  maskCredentials,
  type Message,
  message,
  openWiki,
  PROVIDER_IDS,
  PROVIDERS,
  readSettings,
  REMEMBERED_DEFAULTS,
  RoomWikiError,
  type Settings,
  shortList,
  withoutLogin,
} from '../../../index';
import { configure, settingsGiven, outrank } from '../configure';
import { ADDRESSES, FLAGS } from '../flags';
import { SAVED_FLAGS, SAVED_FLAGS_PATH, savedFlags } from '../saved-flags';
import { canAsk, type CommandContext, EXIT } from './context';

type Chosen = Partial<Settings>;

const SECRET_IN_QUERY = /[?&][\w-]*(?:key|token|secret|password|sig)[\w-]*=/i;

/** Saves the flags for later commands. At a terminal, it asks for the main ones that are not given. */
export async function initCommand(context: CommandContext): Promise<number> {
  const { vault, host, flags, io, terminal } = context;
  const earlier = flags.reset ? {} : savedFlags(vault);
  const given = settingsGiven(vault, flags, io);
  const inForce = (chosen: Chosen) => configure(vault, {}, { ...io, env: {} }, chosen).settings;
  const wikiWith = (chosen: Chosen) => openWiki(host, inForce(chosen));
  const notices: Message[] = [];
  let chosen = outrank(earlier, given);

  const [wiki, taken] = [wikiWith(chosen), inForce(chosen).wikiFolder];
  const folder =
    chosen.wikiFolder ?? ((await wiki.findIndex()) ? taken : await wiki.proposeFolder());
  if (folder !== taken) {
    chosen.wikiFolder = folder;
    notices.push(message('init-folder-taken', { taken, folder }));
  }

  const shape = await wikiWith(chosen).shape();
  const offer = [
    message('init-groupings'),
    ...(shape.suggestsSubjects ? [message('init-subjects')] : []),
  ];
  if (canAsk(context) && !flags.yes) {
    const interview = new Interview(context, given, inForce, chosen);
    await interview.onModel();
    await interview.onPages(wikiWith(chosen), shape, offer);
    if (io.signal.aborted) {
      terminal.remark(inWords(message('init-cancelled')));
      return EXIT.cancelled;
    }
    ({ chosen } = interview);
  } else if (!chosen.grouping) {
    const standing = inForce(chosen).grouping ?? shape.remembered.grouping;
    notices.push(...offer, message('init-choose-grouping', { standing }));
  }

  // A model's name means nothing without its provider.
  if (chosen.model) chosen.provider = inForce(chosen).provider;
  const { settings, apiKey, assertMaySend } = configure(vault, { yes: true }, io, chosen);
  assertMaySend();
  const entries = Object.entries(chosen) as [keyof Settings, Settings[keyof Settings]][];
  const secret = entries.find(
    ([setting, value]) => typeof value === 'string' && holdsSecret(setting, value),
  );
  if (secret)
    throw new RoomWikiError('usage', message('init-secret', { flag: FLAGS[secret[0]].name }));
  await ignoredByGit(host.store).write(SAVED_FLAGS, `${JSON.stringify(chosen, null, 2)}\n`);

  notices.push(...clashesWith(inForce({}), chosen));
  if (settings.model && endpointOf(settings).needsKey && !apiKey)
    notices.push(message('init-needs-key'));
  const { suggestsSubjects } = shape;
  const said = inWords(notices);
  terminal.result({ file: SAVED_FLAGS_PATH, saved: chosen, suggestsSubjects, notices: said }, [
    inWords(
      entries.length > 0
        ? message('init-saved', { path: SAVED_FLAGS_PATH })
        : message('init-saved-nothing'),
    ),
    ...entries.flatMap(([setting, value]) => asFlags(FLAGS[setting].name, value)),
    ...said,
    inWords(message('init-next')),
  ]);
  return EXIT.done;
}

/** Asks for each setting that no flag gave. An empty answer takes what is proposed. */
class Interview {
  constructor(
    private readonly context: CommandContext,
    private readonly given: Chosen,
    private readonly inForce: (chosen: Chosen) => Settings,
    public chosen: Chosen,
  ) {}

  async onModel(): Promise<void> {
    const now = () => this.inForce(this.chosen);
    if (!this.given.baseUrl) {
      await this.ask('provider', now().provider, (standing) =>
        message('init-ask-provider', { names: [...PROVIDER_IDS], standing }),
      );
    }
    const { provider, baseUrl } = now();
    if (!PROVIDERS[provider].baseUrl) {
      await this.ask('baseUrl', withoutLogin(baseUrl), (standing) =>
        message(standing ? 'init-ask-address' : 'init-ask-first-address', { standing }),
      );
    }
    await this.ask('model', now().model, (standing) =>
      message(standing ? 'init-ask-model' : 'init-ask-first-model', { standing }),
    );
  }

  async onPages(wiki: HostWiki, shape: Awaited<ReturnType<HostWiki['shape']>>, offer: Message[]) {
    const { remembered, suggestsSubjects, hasPages } = shape;
    const { grouping, read } = this.inForce(this.chosen);
    // A wiki that exists would be written anew, and was never told to read more.
    const proposed = suggestsSubjects && !hasPages ? 'subjects' : remembered.grouping;
    if (!this.given.grouping && !this.context.io.signal.aborted)
      this.context.terminal.remark(inWords(offer).join(' '));
    await this.ask('grouping', grouping ?? proposed, (standing) =>
      message('init-ask-grouping', { standing }),
    );

    const kinds = (await wiki.offerKinds()).filter(({ count }) => count > 0);
    if (kinds.length === 0) return;
    const usual = hasPages
      ? remembered.read
      : kinds.flatMap(({ kind }) => (kind === 'images' ? [] : kind));
    const found = kinds.map(({ kind, count }) => `${kind} (${count})`);
    await this.ask('read', (read ?? usual).join(', ') || 'none', (standing) =>
      message('init-ask-read', { found, standing }),
    );
  }

  private async ask(
    setting: keyof Settings,
    standing: string,
    question: (standing: string) => Message,
  ) {
    const { io, terminal } = this.context;
    while (!(setting in this.given) && io.ask && !io.signal.aborted) {
      const answer = (await io.ask(inWords(question(standing)))).trim() || standing;
      if (answer === '') return;
      const value = setting === 'read' ? answer.split(/[\s,]+/) : answer;
      const { settings, problems } = readSettings({ [setting]: value });
      if (problems[0]) terminal.remark(inWords(message('invalid-setting', problems[0])));
      else {
        const provider = setting === 'baseUrl' && { provider: this.inForce(this.chosen).provider };
        this.chosen = outrank(this.chosen, { ...provider, [setting]: settings[setting] });
        return;
      }
    }
  }
}

function holdsSecret(setting: keyof Settings, text: string): boolean {
  if (maskCredentials(text) !== text) return true;
  return ADDRESSES.includes(setting) && (withoutLogin(text) !== text || SECRET_IN_QUERY.test(text));
}

/** The settings that shape a wiki must be the same in both hosts. */
function clashesWith(plugin: Settings, chosen: Chosen): Message[] {
  const flags = (Object.keys(REMEMBERED_DEFAULTS) as (keyof Settings)[])
    .filter((name) => plugin[name] !== undefined && chosen[name] !== undefined)
    .filter((name) => String(plugin[name]) !== String(chosen[name]))
    .map((name) => `--${FLAGS[name].name}`);
  return flags.length > 0 ? [message('init-plugin-differs', { flags: shortList(flags) })] : [];
}

function asFlags(name: string, value: Settings[keyof Settings]): string[] {
  if (typeof value === 'boolean') return [value ? `  --${name}` : `  --no-${name}`];
  const values = [value].flat();
  return (values.length > 0 ? values : ['none']).map((each) => `  --${name} ${each}`);
}
