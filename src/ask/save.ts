import { openVault } from '../compile/read/snapshot';
import { RoomWikiError } from '../errors';
import type { Host } from '../host';
import { plainLine } from '../markdown/sanitize';
import { message } from '../messages/message';
import type { Settings } from '../settings';
import { Committer } from '../wiki/commit/commit';
import { stagePages } from '../wiki/commit/stage';
import { sectionOf } from '../wiki/compose/compose';
import { FIXED_NAMES } from '../wiki/names';
import { settleLanguage } from '../wiki/page/language';
import { plainSection } from '../wiki/page/section';
import { type Answer, DRAFT } from './answer';

/**
 * Writes an answer as a new page, and returns its path. It is no part of a build, so it
 * neither waits for one nor takes the last one's place in the undo history.
 */
export async function saveAnswer(host: Host, settings: Settings, answer: Answer): Promise<string> {
  const draft = answer[DRAFT];
  if (!draft) throw new RoomWikiError('usage', message('no-answer-to-save'));
  const { vault, wiki } = await openVault(host, settings);
  const usable = new Set(vault.notes.map((file) => file.path));
  const gone = draft.alsoUses.find(({ note }) => !usable.has(note.path))?.note.path;
  if (gone !== undefined) {
    throw new RoomWikiError('usage', message('answer-source-gone', { path: gone }));
  }

  // "And in summer?" says nothing without what it follows.
  const questions = [...(answer.follows ?? []), answer.question].map(plainLine);
  const title = [...new Set([questions[0], questions.at(-1)])].join(' – ') || FIXED_NAMES.answer;
  const page = wiki.create({ kind: 'answer', room: '', title }, FIXED_NAMES.answersFolder);
  page.state.agent = answer.model;
  settleLanguage(page.state, '', [], [answer.markdown]);
  page.sections = [
    plainSection(questions.map((question) => `> [!question] ${question}`).join('\n\n'), {
      role: 'intro',
    }),
    sectionOf(page, draft),
  ];
  const committer = new Committer(host, wiki);
  await committer.commit(
    (staged) => stagePages(staged, [page], { clock: host.clock, settings }),
    'skip',
  );
  const [saved] = committer.committed.changes;
  if (!saved) throw new RoomWikiError('storage', message('answer-name-taken', { path: page.path }));
  return saved.path;
}
