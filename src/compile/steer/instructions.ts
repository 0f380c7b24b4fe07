import { instructionHash, instructionIn } from '../../wiki/page/instruction';
import { contentOf, type Page } from '../../wiki/page/page';

/** If the page's instruction has changed, all of it is to be written again. */
export function followInstruction(page: Page): Page {
  const instruction = instructionHash(instructionIn(page.front));
  if (instruction === page.state.instruction) return page;
  for (const section of contentOf(page)) section.stale = true;
  Object.assign(page.state, { instruction, stale: true, isKept: true });
  return page;
}
