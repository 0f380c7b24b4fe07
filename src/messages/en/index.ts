import { askMessages } from './ask';
import { buildMessages } from './build';
import { checkMessages } from './check';
import { commandMessages } from './commands';
import { privacyMessages } from './privacy';
import { providerMessages } from './provider';
import { reviewMessages } from './review';
import { settingsMessages } from './settings';
import { sourcesMessages } from './sources';
import { updateMessages } from './updates';
import { steerMessages } from './steer';
import { verifyMessages } from './verify';

/** The sentence for each message code. */
export const english = {
  ...askMessages,
  ...buildMessages,
  ...checkMessages,
  ...commandMessages,
  ...privacyMessages,
  ...providerMessages,
  ...reviewMessages,
  ...settingsMessages,
  ...sourcesMessages,
  ...updateMessages,
  ...steerMessages,
  ...verifyMessages,
};
