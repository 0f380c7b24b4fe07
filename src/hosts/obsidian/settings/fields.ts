import { Setting } from 'obsidian';
import type { Settings } from '../../../index';
import type { Context } from '../context';
import { attempt } from '../notices';
import { strings } from '../strings';
import { CONTROLS } from './controls';

/** One setting's row. A valid value applies at once, and an invalid one is explained in place. */
export function settingField(
  context: Context,
  parent: HTMLElement,
  name: keyof Settings,
  onSaved?: () => void,
): Setting {
  const { preferences } = context;
  const [label, description] = strings.settings.fields[name];
  const row = new Setting(parent).setName(label).setDesc(description);
  const error = row.infoEl.createDiv({ cls: 'room-wiki-error', attr: { role: 'alert' } });

  // On the way to an invalid "30" lies a valid "3", which must not stay in force.
  let beforeTyping = preferences.settings[name];
  row.controlEl.addEventListener('focusin', () => (beforeTyping = preferences.settings[name]));

  const save = (value: unknown) => {
    const problem = preferences.problemWith(name, value);
    error.setText(problem ? strings.settings.invalid(label, problem) : '');
    attempt(() => preferences.update({ [name]: problem ? beforeTyping : value }));
    onSaved?.();
    return !problem;
  };
  CONTROLS[name]({ context, row, name, save });
  labelControl(row, label);
  return row;
}

/** Obsidian does not tie a row's name to its control, so a screen reader would miss it. */
export function labelControl(row: Setting, label: string): void {
  row.controlEl.querySelector('input, select, textarea')?.setAttribute('aria-label', label);
}
