import { ask } from './ask';
import { build } from './build';
import { check } from './check';
import { providerMessages } from './provider';
import { settingsMessages } from './settings';
import { sources } from './sources';
import { verify } from './verify';

/** The sentence for each message code. */
export const english = {
  ...ask,
  ...build,
  ...check,
  ...providerMessages,
  ...settingsMessages,
  ...sources,
  ...verify,
};
