import { clip, plural } from '../../../index';
import { type CommandContext, EXIT, openConfigured } from './context';

const PASSAGE_SHOWN = 80;

export async function outlineCommand(context: CommandContext): Promise<number> {
  const { wiki, scope } = openConfigured(context);
  const outline = await wiki.outline({ scope });
  const lines = outline.pages.flatMap(({ path, passages }) => [
    `${path} (${plural(passages.length, 'passage')})`,
    ...passages.map(({ note, text }) => `  ${note}: ${clip(text, PASSAGE_SHOWN)}`),
  ]);
  context.terminal.result(outline, lines.length > 0 ? lines : ['No page has a passage yet.']);
  return EXIT.done;
}
