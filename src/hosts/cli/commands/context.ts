import type { Host } from '../../../host';
import { configure, type Configuration } from '../configure';
import type { Flags } from '../flags';
import type { Io, Terminal } from '../terminal';
import type { VaultFolder } from '../vault';

/** What a command gets. It answers with an exit code. */
export interface Context {
  vault: VaultFolder;
  host: Host;
  flags: Flags;
  io: Io;
  terminal: Terminal;
}

export const EXIT = { done: 0, failed: 1, usage: 2, providerFailed: 3, cancelled: 130 };

/** Reads the settings, and says at once what is wrong with them. */
export function configured({ vault, flags, io, terminal }: Context): Configuration {
  const configuration = configure(vault, flags, io);
  for (const notice of configuration.notices) terminal.remark(notice);
  return configuration;
}
