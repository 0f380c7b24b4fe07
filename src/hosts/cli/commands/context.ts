import { type Host, type HostWiki, openWiki } from '../../../index';
import { type Configuration, configure } from '../configure';
import type { Flags } from '../flags';
import type { Io, Terminal } from '../terminal';
import type { VaultFolder } from '../vault';

/** What a command gets. It returns an exit code. */
export interface CommandContext {
  vault: VaultFolder;
  host: Host;
  flags: Flags;
  io: Io;
  terminal: Terminal;
}

export const EXIT = { done: 0, failed: 1, usage: 2, providerFailed: 3, cancelled: 130 };

export interface ConfiguredWiki extends Configuration {
  wiki: HostWiki;
}

/** Reads the settings, says at once what is wrong with them, and opens the wiki with them. */
export function openConfigured(context: CommandContext): ConfiguredWiki {
  const { vault, host, flags, io, terminal } = context;
  const configuration = configure(vault, flags, io);
  const { settings, apiKey, headers, notices } = configuration;
  for (const notice of notices) terminal.remark(notice);
  return {
    ...configuration,
    wiki: openWiki({ ...host, consent: configuration.consent }, { ...settings, apiKey, headers }),
  };
}

/** A script is not asked, since it could not answer. */
export function canAsk({ io, flags }: CommandContext): boolean {
  return io.ask !== undefined && !flags.json;
}

/** `words` are the arguments after the vault. */
export type Handler = (context: CommandContext, words: string[]) => Promise<number>;
