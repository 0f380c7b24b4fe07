// A page's own wish about its writing is a property, so that the owner can see and change it.

import { hash } from '../../util/hash';
import { clip, oneLine, withPlainLineEnds } from '../../util/strings';
import { hasTrait } from '../kinds';
import type { StoredPage } from './page';
import { listOf, type PropertyBlocks, setProperty, splitPage } from './properties';

const PROPERTY = 'wiki-instruction';
export const MAX_INSTRUCTION_LENGTH = 1000;
const HASH_LENGTH = 6;

/** Empty if the page has none. */
export function instructionIn(front: PropertyBlocks): string {
  const given = front.has(PROPERTY) ? listOf(front, PROPERTY) : [];
  return clip(oneLine(given.join(' ')), MAX_INSTRUCTION_LENGTH);
}

export function instructionOf({ text }: StoredPage): string {
  return text.includes(PROPERTY) ? instructionIn(splitPage(withPlainLineEnds(text)).front) : '';
}

/** An empty instruction removes the property. */
export function setInstruction(front: PropertyBlocks, instruction: string): void {
  setProperty(front, PROPERTY, oneLine(instruction) || undefined);
}

/** What `PageState.instruction` is for it. */
export function instructionHash(instruction: string): string | undefined {
  return instruction ? hash(instruction, HASH_LENGTH) : undefined;
}

/** Whether the owner has added, changed or removed it since the last build. */
export function hasNewInstruction(page: StoredPage): boolean {
  const { state } = page;
  return hasTrait(state, 'isWritten') && instructionHash(instructionOf(page)) !== state.instruction;
}
