import { Notice } from 'obsidian';
import { messageOf } from '../../index';
import { strings } from './strings';

/** Long enough to read a few sentences. */
export const READING_MS = 15_000;

export function notify(...sentences: string[]): void {
  new Notice([strings.name, ...sentences].join('\n'), READING_MS);
}

/** Starts an action that nobody awaits, and shows its failure. */
export function attempt(action: () => unknown): void {
  new Promise((resolve) => resolve(action())).catch((error) => notify(messageOf(error)));
}
