import { askMessages } from './ask';
import { buildMessages } from './build';
import { checkMessages } from './check';
import { commandMessages } from './commands';
import { pageMessages } from './page';
import { pluginMessages } from './plugin';
import { dialogMessages } from './plugin-dialogs';
import { fieldMessages } from './plugin-settings';
import { privacyMessages } from './privacy';
import { providerMessages } from './provider';
import { reportMessages } from './report';
import { reviewMessages } from './review';
import { settingsMessages } from './settings';
import { sourcesMessages } from './sources';
import { steerMessages } from './steer';
import { verifyMessages } from './verify';

/** The text for each message code. `message.ts` explains the placeholders. */
export const english = {
  ...askMessages,
  ...buildMessages,
  ...checkMessages,
  ...commandMessages,
  ...pageMessages,
  ...pluginMessages,
  ...dialogMessages,
  ...fieldMessages,
  ...privacyMessages,
  ...providerMessages,
  ...reportMessages,
  ...reviewMessages,
  ...settingsMessages,
  ...sourcesMessages,
  ...steerMessages,
  ...verifyMessages,
};

export type English = typeof english;

/** What another language must have: every code but the CLI's own. */
export type Translation = Record<Exclude<keyof English, keyof typeof commandMessages>, string>;
