import { type App, Setting, type TextComponent } from 'obsidian';
import {
  type Kind,
  kindOf,
  KINDS,
  parseDollars,
  pathMatcher,
  type PlainCode,
  PROVIDER_IDS,
  PROVIDERS,
  say,
  type Settings,
  sourceMatcher,
} from '../../../index';
import { isWithin } from '../../room-choices';
import type { PluginContext } from '../context';
import { alertLine, button, checkbox, isPage, labelControl, onEnter, runAction } from '../ui';
import { suggestFolders } from './suggest';

/** One setting's row. A valid value applies at once, and an invalid one is explained in place. */
export function settingField(
  context: PluginContext,
  parent: HTMLElement,
  name: keyof Settings,
  onSaved?: () => void,
): Setting {
  const { preferences } = context;
  const label = say(`field-${name}`);
  const row = new Setting(parent).setName(label).setDesc(say(`help-${name}`));
  const error = alertLine(row.infoEl, 'error');

  // On the way to an invalid "30" lies a valid "3", which must not stay in force.
  let beforeTyping = preferences.settings[name];
  row.controlEl.addEventListener('focusin', () => (beforeTyping = preferences.settings[name]));

  const save = (value: unknown) => {
    const problem = preferences.problemWith(name, value);
    error.setText(problem ? say('settings-invalid', { label, problem }) : '');
    row.controlEl.querySelector('input')?.setAttribute('aria-invalid', String(Boolean(problem)));
    runAction(() => preferences.update({ [name]: problem ? beforeTyping : value }));
    onSaved?.();
    return !problem;
  };
  CONTROLS[name]({ context, row, name, save });
  labelControl(row, label);
  return row;
}

/** Fills a setting's row. `save` returns whether the value was valid. */
type Control = (field: {
  context: PluginContext;
  row: Setting;
  name: keyof Settings;
  save: (value: unknown) => boolean;
}) => unknown;

/** What applies while a field is empty. */
const PLACEHOLDERS: Partial<Record<keyof Settings, PlainCode>> = {
  model: 'unset-model',
  language: 'unset-language',
  timeout: 'unset-automatic',
  idleTimeout: 'unset-automatic',
  contextWindow: 'unset-automatic',
  inputPrice: 'unset-price',
  outputPrice: 'unset-price',
};

const text =
  (
    parse: (typed: string) => unknown,
    extend?: (input: TextComponent, context: PluginContext) => void,
  ): Control =>
  ({ context, row, name, save }) =>
    row.addText((input) => {
      const unset = PLACEHOLDERS[name];
      input
        .setValue(String(context.preferences.inForce(name) ?? ''))
        .setPlaceholder(unset ? say(unset) : '')
        .onChange((typed) => save(parse(typed)));
      extend?.(input, context);
    });

const line = text((typed) => typed);

const wikiFolder: Control = (field) => {
  const { app, preferences } = field.context;
  const warning = alertLine(field.row.infoEl, 'warning');
  const warn = () => {
    const folder = preferences.settings.wikiFolder.toLowerCase();
    const notes = app.vault
      .getMarkdownFiles()
      .filter((file) => isWithin(file.path.toLowerCase(), folder) && !isPage(app, file));
    warning.setText(notes.length > 0 ? say('settings-holds-notes', { count: notes.length }) : '');
  };
  warn();
  const control = text(
    (typed) => typed.trim() || undefined,
    ({ inputEl }) => {
      suggestFolders(app, inputEl);
      inputEl.addEventListener('input', warn);
    },
  );
  control(field);
};

const amount = (parse: (typed: string) => number) =>
  text(
    (typed) => (typed.trim() === '' ? undefined : parse(typed)),
    ({ inputEl }) => inputEl.setAttribute('inputmode', 'decimal'),
  );
const [number, dollars] = [amount(Number), amount(parseDollars)];

const paragraph: Control = ({ context, row, name, save }) =>
  row.addTextArea((area) =>
    area.setValue(String(context.preferences.settings[name])).onChange(save),
  );

const toggle: Control = ({ context, row, name, save }) =>
  row.addToggle((box) => box.setValue(context.preferences.settings[name] === true).onChange(save));

const choice =
  <T extends string>(values: readonly T[], labelOf: (value: T) => string): Control =>
  ({ context, row, name, save }) =>
    row.addDropdown((menu) =>
      menu
        .addOptions(Object.fromEntries(values.map((value) => [value, labelOf(value)])))
        .setValue(String(context.preferences.inForce(name)))
        .onChange(save),
    );

type Matcher = (entries: string[], paths: string[]) => (path: string) => boolean;

/** Entries stand under the description, each as a button that removes it. Paths have a `matcher`. */
const list =
  (matcher?: Matcher): Control =>
  ({ context, row, name, save }) => {
    const entries = () => context.preferences.inForce(name) as string[];
    const shown = row.infoEl.createDiv({ cls: 'room-wiki-entries' });
    const draw = () => {
      shown.empty();
      for (const entry of entries()) {
        const remove = button(shown, '', () => change(entries().filter((it) => it !== entry)));
        remove.createSpan({ text: entry });
        remove.setAttribute('aria-label', say('settings-remove', { entry }));
        if (matcher) drawMatches(context.app, remove, entry, matcher);
      }
    };
    const change = (changed: string[]) => save([...new Set(changed)]) && draw();
    draw();

    row.addText((input) => {
      const add = () => {
        if (input.getValue().trim()) change([...entries(), input.getValue().trim()]);
        input.setValue('');
      };
      onEnter(input.inputEl, add);
      if (matcher) suggestFolders(context.app, input.inputEl, add);
      button(row.controlEl, say('settings-add'), add).addClass(ADDS_ENTRY);
    });
  };

const kinds: Control = ({ context: { preferences }, row, save }) => {
  const ticked = preferences.inForce('read') as Kind[];
  kindBoxes(row.infoEl, ticked, save);
};

/** A checkbox for each kind. Returns the elements that hold their names. */
export function kindBoxes(
  parent: HTMLElement,
  initial: Kind[],
  onChange: (ticked: Kind[]) => unknown,
): HTMLElement[] {
  const ticked = new Set(initial);
  return KINDS.map((kind) => {
    const { box, caption } = checkbox(parent, say(`kind-${kind}`), 'room-wiki-kind');
    box.checked = ticked.has(kind);
    box.addEventListener('change', () => {
      if (!ticked.delete(kind)) ticked.add(kind);
      onChange([...ticked]);
    });
    return caption;
  });
}

const ADDS_ENTRY = 'room-wiki-adds-entry';

/** Adds what is typed in the lists' fields, since an exclusion that is lost would send notes. */
export function addTypedEntries(parent: HTMLElement): void {
  parent.querySelectorAll<HTMLElement>(`.${ADDS_ENTRY}`).forEach((add) => add.click());
}

function drawMatches({ vault }: App, parent: HTMLElement, entry: string, matcher: Matcher): void {
  const paths = vault.getFiles().flatMap(({ path }) => (kindOf(path) ? path : []));
  const count = paths.filter(matcher([entry], paths)).length;
  const cls = count > 0 ? 'room-wiki-muted' : 'room-wiki-warning';
  parent.createSpan({
    text: count > 0 ? say('count-notes', { count }) : say('settings-no-match'),
    cls,
  });
}

/** Typed so that a new setting cannot be left without a control. */
const CONTROLS: Record<keyof Settings, Control> = {
  provider: choice(PROVIDER_IDS, (id) => PROVIDERS[id].name || say('option-custom')),
  baseUrl: line,
  model: line,
  batchSize: number,
  timeout: number,
  idleTimeout: number,
  delay: number,
  concurrency: number,
  contextWindow: number,
  reasoningEffort: line,
  embeddingModel: line,
  embeddingUrl: line,
  requestsPerMinute: number,
  tokensPerMinute: number,
  batchApi: toggle,
  batchFallback: toggle,
  inputPrice: dollars,
  outputPrice: dollars,
  spendingCap: dollars,
  sourceFolders: list(sourceMatcher),
  exclusions: list(pathMatcher),
  wikiFolder,
  roomDepth: number,
  contextProperties: list(),
  read: kinds,
  ignoredProperties: list(),
  language: line,
  style: paragraph,
  grouping: choice(['folders', 'subjects'], (value) => say(`option-${value}`)),
  planning: choice(['all', 'sample'], (value) => say(`option-${value}`)),
  rewritePageAt: number,
  pageTags: toggle,
  doubleCheck: toggle,
  review: toggle,
  checkModel: line,
  previewAbove: number,
  dailyRequests: number,
};
