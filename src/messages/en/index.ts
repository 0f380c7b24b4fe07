import { askMessages } from './ask';
import { build } from './build';
import { checkMessages } from './check';
import { providerMessages } from './provider';
import { settingsMessages } from './settings';
import { sources } from './sources';
import { verify } from './verify';

/** The sentence for each message code. */
export const english = {
  ...askMessages,
  ...build,
  ...checkMessages,
  ...providerMessages,
  ...settingsMessages,
  ...sources,
  ...verify,
};
