import type { Setting, TextComponent } from 'obsidian';
import type { Settings } from '../../../index';
import type { Context } from '../context';
import { button } from '../elements';
import { strings } from '../strings';
import { suggestFolders } from './suggest';

/** Fills a setting's row. `save` answers whether the value was valid. */
type Control = (field: {
  context: Context;
  row: Setting;
  name: keyof Settings;
  save: (value: unknown) => boolean;
}) => unknown;

const text =
  (
    parse: (typed: string) => unknown,
    extend?: (input: TextComponent, context: Context) => void,
  ): Control =>
  ({ context, row, name, save }) =>
    row.addText((input) => {
      input
        .setValue(String(context.preferences.settings[name] ?? ''))
        .setPlaceholder(strings.settings.placeholders[name] ?? '')
        .onChange((typed) => save(parse(typed)));
      extend?.(input, context);
    });

const line = text((typed) => typed);

const folder = text(
  (typed) => typed.trim() || undefined,
  ({ inputEl }, { app }) => suggestFolders(app, inputEl),
);

const number = text(
  (typed) => (typed.trim() === '' ? undefined : Number(typed)),
  ({ inputEl }) => inputEl.setAttribute('inputmode', 'decimal'),
);

const paragraph: Control = ({ context, row, name, save }) =>
  row.addTextArea((area) =>
    area.setValue(String(context.preferences.settings[name])).onChange(save),
  );

const toggle: Control = ({ context, row, name, save }) =>
  row.addToggle((box) => box.setValue(context.preferences.settings[name] === true).onChange(save));

const choice =
  (options: Record<string, string>): Control =>
  ({ context, row, name, save }) =>
    row.addDropdown((menu) =>
      menu.addOptions(options).setValue(String(context.preferences.settings[name])).onChange(save),
    );

/** Entries stand under the description, each with a button that removes it. */
const list =
  (suggest?: typeof suggestFolders): Control =>
  ({ context, row, name, save }) => {
    const entries = () => context.preferences.settings[name] as string[];
    const shown = row.infoEl.createDiv({ cls: 'room-wiki-entries' });
    const draw = () => {
      shown.empty();
      for (const entry of entries()) {
        const remove = button(shown, entry, () => change(entries().filter((it) => it !== entry)));
        remove.setAttribute('aria-label', strings.settings.remove(entry));
      }
    };
    const change = (changed: string[]) => save([...new Set(changed)]) && draw();
    draw();

    row.addText((input) => {
      const add = () => {
        if (input.getValue().trim()) change([...entries(), input.getValue().trim()]);
        input.setValue('');
      };
      input.inputEl.addEventListener('keydown', (event) => {
        if (event.key === 'Enter' && !event.isComposing && !event.defaultPrevented) add();
      });
      suggest?.(context.app, input.inputEl);
      button(row.controlEl, strings.settings.add, add);
    });
  };

/** Typed so that a new setting cannot be left without a control. */
export const CONTROLS: Record<keyof Settings, Control> = {
  provider: choice(strings.settings.providers),
  baseUrl: line,
  model: line,
  batchSize: number,
  timeout: number,
  delay: number,
  concurrency: number,
  contextWindow: number,
  reasoningEffort: line,
  requestsPerMinute: number,
  tokensPerMinute: number,
  batchApi: toggle,
  batchFallback: toggle,
  inputPrice: number,
  outputPrice: number,
  spendingCap: number,
  sourceFolders: list(suggestFolders),
  exclusions: list(suggestFolders),
  wikiFolder: folder,
  roomDepth: number,
  contextProperties: list(),
  language: line,
  style: paragraph,
  planning: choice(strings.settings.planning),
  rewritePageAt: number,
  pageTags: toggle,
  previewAbove: number,
  dailyRequests: number,
};
