// Lists and the log quote and name notes that their pages do not record, so opting out searches them.

import { findLinks, type LinkRef } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { patternOf } from '../../messages/message';
import { createResolver } from '../../sources/resolve';
import { mapInSlices } from '../../util/scheduler';
import { noteName, withPlainLineEnds } from '../../util/strings';
import { stageChanges, type Staged, type StageOptions, stagePages } from '../../wiki/commit/stage';
import { isQuoteList } from '../../wiki/compose/derived';
import { rewriteLog, withoutNames } from '../../wiki/compose/log';
import { openPage, type StoredPage } from '../../wiki/page/page';
import { splitPage } from '../../wiki/page/properties';
import { matchPieces } from '../../wiki/page/section';
import { LIST_ITEM } from '../../wiki/page/text';
import type { DamagedFile } from '../../wiki/wiki';
import type { Snapshot } from '../read/snapshot';

const LIST_BY_HEADING = new RegExp(
  `^## ${patternOf('heading-tasks', 'heading-mentions')}[ \\t]*\\n[^]*?(?=^## |(?![^]))`,
  'gm',
);

/**
 * Takes opted-out notes' lines and names out of every file of ours. If a note `hasLeft` in this build,
 * the names of files that no longer exist go too: one may be its former name, or a page named for it.
 */
export async function stageForgetting(
  start: Staged,
  { vault, formerPath, pathNow }: Snapshot,
  hasLeft: boolean,
  options: StageOptions,
): Promise<Staged> {
  const { wiki } = start;
  const resolvePage = createResolver(wiki.filePaths);
  const isPrivate = ({ target }: LinkRef) => {
    const path = vault.resolve(target, '') ?? pathNow(formerPath(target, '') ?? '');
    return path ? vault.optedOut.has(path) : hasLeft && !resolvePage(target, '');
  };
  const names = new Set([...vault.optedOut].map((path) => plainLine(noteName(path))));
  const forget = (text: string) =>
    withoutNames(text, isPrivate, (name) => hasLeft || names.has(name), wiki.index?.state.language);

  const [log] = wiki.ofKind('log');
  const files = [...wiki.pages.values(), ...wiki.copies, ...wiki.damaged].filter((f) => f !== log);
  const changes = await mapInSlices(files, options.clock, (file) => {
    const text = withPlainLineEnds(file.text);
    const isLog = /^kind: "?log\b/m.test(splitPage(text).front.get('kind') ?? '');
    const after = isLog ? forget(text) : withoutQuotes(text, file, isPrivate);
    return after === text ? [] : [{ path: file.path, before: file.text, after }];
  });
  const staged = await stageChanges(start, changes.flat(), options.clock);
  const isNamed = log && forget(log.text) !== log.text;
  return isNamed ? stagePages(staged, [rewriteLog(openPage(log), forget)], options) : staged;
}

/** The text without the lines that quote a private note. What the user added to one stays. */
function withoutQuotes(
  text: string,
  file: StoredPage | DamagedFile,
  isPrivate: (link: LinkRef) => boolean,
): string {
  const quotesPrivate = (item: string) => findLinks(item).some(isPrivate);
  const mayQuote =
    !('state' in file) || file.state.sections.some((s) => isQuoteList(s, file.state));
  if (!mayQuote || !text.match(LIST_ITEM)?.some(quotesPrivate)) return text;

  const sections =
    'state' in file ? openPage(file).sections.filter((s) => isQuoteList(s, file.state)) : [];
  const lists = 'state' in file ? sections.map((s) => s.text) : (text.match(LIST_BY_HEADING) ?? []);
  const added = sections
    .flatMap((section) => matchPieces(section))
    .filter(
      ({ piece, fingerprint, replaces }) =>
        !fingerprint && replaces.length === 0 && !quotesPrivate(piece.text),
    )
    .map(({ piece }) => piece.text);
  const rest = (item: string) => {
    const afterTask = /^. ☐ .* · \[\[[^[\]]*\]\](?: \([^()]*\d\))?(.*)/s.exec(item)?.[1]?.trim();
    const own = afterTask ?? added.filter((words) => item.includes(words)).join(' ');
    return own && `- ${own}\n`;
  };
  const items = new RegExp(`${LIST_ITEM.source}\\n?`, 'gm');
  const scrub = (list: string) =>
    list.replace(items, (item) => (quotesPrivate(item) ? rest(item) : item));
  return lists.reduce((whole, list) => whole.replace(list, () => scrub(list)), text);
}
