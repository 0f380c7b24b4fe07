import { mendHeadings } from './compose';
import { isPlainFootnote, REMOVED_SOURCE } from './footnotes';
import { mapLinks } from '../notes/links';
import type { Page } from './page';
import { BARE_LINK, hollow, joinPieces, splitPieces } from './pieces';
import { keysIn, type Section } from './section';
import { KEY_LENGTH, keyOf, markHash, markKeys } from './state';
import { summaryOf } from './summary';
import { append } from '../notes/lists';

/** Removes, with no model, the text that came from the notes with these keys. The user's words stay. */
export function scrubPage(page: Page, gone: Set<string>): void {
  if (gone.size === 0) return;
  const marks = page.sections.flatMap((section) => section.marks);
  const theirs = marks.filter((mark) => markKeys(mark).some((key) => gone.has(key)));
  // The user may have moved or copied a piece. A bare link's hash does not tell whose it is.
  const strays = new Set(theirs.map(markHash).filter((hash) => hash !== BARE_LINK));
  page.sections = page.sections.map((s) => scrubSection(s, gone, strays, page.state.mentions));
  page.state.notes = page.state.notes.filter((record) => !gone.has(record.key));
  for (const [id, text] of page.footnotes) {
    if (!gone.has(id.slice(0, KEY_LENGTH))) continue;
    page.footnotes.set(id, isPlainFootnote(text) ? REMOVED_SOURCE : mapLinks(text, () => ''));
  }
  mendHeadings(page);
  if (page.state.kind === 'topic')
    Object.assign(page.state, { summary: summaryOf(page), linked: undefined });
}

function scrubSection(
  section: Section,
  gone: Set<string>,
  strays: Set<string>,
  mentions: string[],
): Section {
  const keys = [...keysIn(section)];
  const affected = keys.some((key) => gone.has(key));
  const emptied = affected && keys.every((key) => gone.has(key));
  const leaves = (mark: string) => emptied || markKeys(mark).some((key) => gone.has(key));

  // Equal pieces can come from different notes, so each takes the next mark with its hash.
  const marksByHash = new Map<string, string[]>();
  for (const mark of section.marks.toReversed()) append(marksByHash, markHash(mark), mark);
  const pieces = splitPieces(section.text, mentions).map((piece) => {
    const mark = marksByHash.get(piece.hash)?.pop();
    return (mark ? leaves(mark) : strays.has(piece.hash)) ? hollow(piece) : piece;
  });
  if (!affected && pieces.every((piece) => piece.text)) return section;

  // A statement that cited several notes takes the others' content with it.
  const shaken = new Set(section.marks.filter(leaves).flatMap(markKeys));
  const stays = (ref: string) => !gone.has(keyOf(ref));
  const uncovered = section.covers.filter((ref) => shaken.has(keyOf(ref)));
  const scrubbed = {
    ...section,
    text: joinPieces(pieces),
    marks: section.marks.filter((mark) => !leaves(mark)),
    covers: section.covers.filter((ref) => stays(ref) && !shaken.has(keyOf(ref))),
    echoes: [...section.echoes, ...uncovered].filter(stays),
  };
  if (emptied) return { ...scrubbed, role: 'user', heading: '' };
  return affected ? withoutEmptyCallout({ ...scrubbed, stale: true }, mentions) : scrubbed;
}

/** Our callout comes last in a section, so it is empty once its first line is our last piece. */
function withoutEmptyCallout(section: Section, mentions: string[]): Section {
  const last = markHash(section.marks.at(-1) ?? '');
  const pieces = splitPieces(section.text, mentions);
  const at = pieces.findIndex((piece) => piece.hash === last && piece.text.startsWith('[!'));
  if (at < 0 || pieces[at + 1]?.prefix.includes('>')) return section;
  const text = joinPieces(pieces.map((piece, i) => (i === at ? hollow(piece) : piece)));
  return { ...section, text, marks: section.marks.slice(0, -1), verbatim: undefined };
}
