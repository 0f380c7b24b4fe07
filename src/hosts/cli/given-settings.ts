import { Option } from 'commander';
import { RoomWikiError, type Settings, settingsSchema } from '../../index';
import { type Flag, type Flags, SETTING_FLAGS, variableOf } from './flags';
import type { Io } from './terminal';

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
      const rule = RULES[kind] ?? error.issues[0]?.message;
      throw new RoomWikiError('usage', `${origin} ${rule}, but is "${String(given)}".`);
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
    case 'switch':
      if (/^(1|true|yes|on)$/i.test(given)) return true;
      return /^(0|false|no|off)$/i.test(given) ? false : given;
    case 'list':
      // A comma between braces belongs to a glob.
      return (given.match(/(?:\{[^{}]*\}|[^,\n])+/g) ?? []).map((item) => prepare(item.trim()));
  }
}
