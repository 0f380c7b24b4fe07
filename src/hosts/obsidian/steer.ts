import { type Choice, roomName, say } from '../../index';
import { buildWiki } from './build-flow';
import type { PluginContext } from './context';
import { listField, pageField, showForm, textField } from './dialogs/form';
import { checkbox, notify } from './ui';

/** No room has this name. */
const ANY_ROOM = '/';

/** Asks for a choice, and makes it in a build whose cost is shown first. */
async function choose(
  context: PluginContext,
  { title, text }: { title: string; text: string },
  fields: (body: HTMLElement) => () => Choice,
): Promise<void> {
  const { app, wiki, unloaded } = context;
  const draw = (body: HTMLElement) => {
    body.createEl('p', { text });
    const read = fields(body);
    return async () => {
      const choices = [read()];
      await wiki().tryChoices(choices);
      return choices;
    };
  };
  const choices = await showForm(app, { title, action: say('steer-next') }, unloaded, draw);
  if (choices) await buildWiki(context, { choices, alwaysAsk: true });
}

export async function askForNewPage(context: PluginContext): Promise<void> {
  const heading = { title: say('command-new-page'), text: say('new-page-text') };
  const { grouping, rooms } = await context.wiki().pageShapes();
  await choose(context, heading, (body) => {
    const subject = textField(body, say('new-page-subject'), say('new-page-subject-note'));
    const others = textField(body, say('new-page-words'), say('new-page-words-note'));
    const options = rooms.map((room): [string, string] => [room, roomName(room)]);
    const room =
      grouping === 'folders' && rooms.length > 1
        ? listField(
            body,
            say('new-page-room'),
            [[ANY_ROOM, say('new-page-any-room')], ...options],
            say('new-page-room-note'),
          )
        : () => ANY_ROOM;
    return () => ({
      subject: subject(),
      words: others()
        .split(/[,，、]/)
        .flatMap((word) => word.trim() || []),
      room: room() === ANY_ROOM ? undefined : room(),
    });
  });
}

export const PAGE_ACTIONS = ['split', 'move', 'merge', 'instruct', 'release'] as const;

export async function reshapePage(
  context: PluginContext,
  action: (typeof PAGE_ACTIONS)[number],
  path: string,
): Promise<void> {
  const { grouping, pages } = await context.wiki().pageShapes();
  const own = pages.find((each) => each.path === path);
  if (!own) return notify(say('steer-not-a-page'));
  const others = pages
    .filter((each) => each !== own && (grouping === 'subjects' || each.room === own.room))
    .map((each) => ({ ...each, name: each.path }));
  const takesSections = action === 'split' || action === 'move';
  const needsTarget = action === 'move' || action === 'merge';
  if (takesSections && own.sections.length === 0) return notify(say('steer-no-sections'));
  if (needsTarget && others.length === 0) return notify(say('steer-no-other-page'));
  if (action === 'release' && !own.isKept) return notify(say('steer-not-kept'));

  const heading = { title: say(`${action}-title`, own), text: say(`${action}-text`) };
  await choose(context, heading, (body) => {
    if (action === 'release') return () => ({ page: path, release: true });
    if (action === 'instruct') {
      const attr = {
        'aria-label': say('instruct-field'),
        placeholder: say('instruct-example'),
        rows: 3,
      };
      const typed = body.createEl('textarea', { attr, cls: 'room-wiki-instruction' });
      typed.value = own.instruction;
      return () => ({ page: path, instruction: typed.value });
    }
    if (action === 'split') {
      const title = textField(body, say('steer-new-title'));
      const sections = sectionsField(body, own.sections);
      return () => ({ page: path, sections: sections(), title: title() });
    }
    const into = pageField(body, others);
    const sections = takesSections ? sectionsField(body, own.sections) : undefined;
    return () => ({ page: path, sections: sections?.(), into: into() });
  });
}

function sectionsField(body: HTMLElement, headings: string[]): () => string[] {
  const list = body.createDiv({ cls: 'room-wiki-sections' });
  const boxes = headings.map((text) => checkbox(list, text).box);
  return () => {
    const ticked = headings.filter((_, i) => boxes[i]?.checked);
    if (ticked.length === 0) throw new Error(say('steer-tick-sections'));
    return ticked;
  };
}
