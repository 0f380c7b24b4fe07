import { NoteGate } from '../compile/gate';
import { sourcesByRef } from '../compile/read/refs';
import { type Snapshot, takeSnapshot } from '../compile/read/snapshot';
import type { CitedStatement } from '../compile/request/check-request';
import type { Run } from '../compile/run';
import { checkSettings, DoubleCheck } from '../compile/verify/double-check';
import { RoomWikiError } from '../errors';
import type { Host } from '../host';
import { asPostponed } from '../llm/model';
import { openSession } from '../llm/session';
import { message } from '../messages/message';
import { readOnly } from '../stored';
import { canBreakAfter } from '../text/sentences';
import { settleAll } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { hasTrait } from '../wiki/kinds';
import { unlinkTitles } from '../wiki/links/title-links';
import { attribute, type Attributed } from '../wiki/page/attribution';
import { MARKS } from '../wiki/page/normal-form';
import { openPage, type Page } from '../wiki/page/page';
import { noteKeyOf, type NoteRecord } from '../wiki/page/state';
import { pathsOf } from '../wiki/render/draft';
import { finding, type Finding } from './findings';

const MARK_AND_SPACE = new RegExp(` ?${MARKS.source}`, 'g');

/** Has a model compare the written pages' statements with their notes. Nothing is stored. */
export async function auditMeaning(host: Host, run: Run): Promise<Finding[]> {
  const settings = checkSettings(run.settings);
  if (!settings.model) throw new RoomWikiError('usage', message('double-check-needs-model'));
  const snapshot = await takeSnapshot(host, run);
  const { store, http, clock } = host;
  const session = await openSession({ http, clock, store: readOnly(store) }, settings, {
    ...run,
    gate: new NoteGate(host, snapshot).pass,
    direct: true,
  });
  const check = new DoubleCheck(session, settings.batchSize);

  const pages = snapshot.wiki
    .pagesThat('coversNotes')
    .filter(({ state }) => !hasTrait(state, 'copiesNotes'));
  const byPage = await mapInSlices(pages, clock, (stored) => ({
    path: stored.path,
    statements: statementsOn(openPage(stored), snapshot),
  }));
  const audits = byPage.map(async ({ path, statements }) => {
    try {
      return (await check.findChanged(statements)).map(({ text, sources }) =>
        finding(
          'changed-meaning',
          path,
          pathsOf(sources),
          message('found-changed-meaning', { text }),
        ),
      );
    } catch (error) {
      const { reason } = asPostponed(error);
      return [finding('unchecked', path, [], message('postponed', { reason }))];
    }
  });
  const found = await settleAll(audits).finally(() => session.close());
  return [
    ...found.flat(),
    ...check.notices.map((what) => finding('unchecked', undefined, [], what)),
  ];
}

/** The generated sentences and rows whose notes are all unchanged, and may be sent. */
function statementsOn(page: Page, snapshot: Snapshot): CitedStatement[] {
  const unchanged = (record: NoteRecord) => {
    const file = snapshot.usableFile(record);
    return file?.hash === record.hash && snapshot.maySend(file.path) ? file.parse() : undefined;
  };
  const passages = sourcesByRef(page.state.notes.map((record) => [record.key, unchanged(record)]));
  return sentencesAmong(attribute(page)).flatMap((pieces) => {
    const { covers = [], alsoUses = [], mentions = [] } = pieces[0]?.section ?? {};
    const keys = pieces.flatMap((piece) => piece.keys);
    const refs = [...covers, ...alsoUses].filter((ref) => keys.includes(noteKeyOf(ref)));
    const sources = refs.flatMap((ref) => passages.get(ref) ?? []);
    if (refs.length === 0 || sources.length < refs.length) return [];
    const written = pieces.map(({ text }) => text).join(' ');
    const text = unlinkTitles(written, mentions).replace(MARK_AND_SPACE, '');
    return { text, sources, page: page.state.title };
  });
}

/** A piece ends at each footnote, and so may be only a clause. Headings, code and quotes are copies. */
function sentencesAmong(pieces: Attributed[]): Attributed[][] {
  const sentences: Attributed[][] = [];
  for (const piece of pieces) {
    if (piece.keys.length === 0 || piece.prefix.includes('>') || !/\p{L}/u.test(piece.text))
      continue;
    if (piece.text.startsWith('—') || (piece.whole && !piece.text.startsWith('|'))) continue;
    const last = sentences.at(-1);
    const before = last?.at(-1)?.text.replace(MARKS, '') ?? '';
    if (last && !piece.breaks && last[0]?.section === piece.section && !canBreakAfter(before))
      last.push(piece);
    else sentences.push([piece]);
  }
  return sentences;
}
