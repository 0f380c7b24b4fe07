// The one operation behind every choice: some of a page goes to another, by code alone. What it
// leaves stale, the build then writes like any other change.

import type { Source } from '../../sources/note';
import { distinct, groupBy } from '../../util/lists';
import { addSections, pruneSmallSubjects, showHeadingsOnce } from '../../wiki/compose/compose';
import { asRedirect } from '../../wiki/compose/redirect';
import { transferSection } from '../../wiki/compose/transfer';
import { instructionIn, setInstruction } from '../../wiki/page/instruction';
import { contentOf, openPage, type Page } from '../../wiki/page/page';
import { RecordedCoverage } from '../../wiki/page/recorded-coverage';
import { isEdited, plainSection, type Section } from '../../wiki/page/section';
import { isDerived, noteKeyOf, passageHashOf } from '../../wiki/page/state';
import { fallbackHeading } from '../../wiki/render/draft';
import { folderFor } from '../../wiki/wiki';
import { layOut } from '../layout/layout';
import { titleKey } from '../plan/placement';
import type { Snapshot } from '../read/snapshot';

/** A page's sections by the heading that they stand under, as a reader sees it. The lead has none. */
export function sectionsByHeading({ sections }: Page): Map<string, Section[]> {
  let heading = '';
  return groupBy(
    sections.filter((section) => !isDerived(section)),
    ({ text }) => (heading = /^## +(.*\S)/.exec(text)?.[1] ?? heading),
  );
}

/**
 * Moves sections to `target` as they are, and returns what is left of their page. If that has no
 * passage, all the rest goes along, and it is a redirect.
 */
export function moveSections(
  page: Page,
  chosen: Section[],
  target: Page,
  snapshot: Snapshot,
): Page {
  const own = page.sections.filter((section) => !isDerived(section));
  const isWhole = own.every((section) => chosen.includes(section) || section.covers.length === 0);
  const moving = isWhole ? own : chosen;
  if (target.sections.length === 0) target.state.language = page.state.language;
  for (const section of moving) {
    putSection(transferSection(section, page, target, snapshot.pathNow), page.state.title, target);
  }
  page.sections = page.sections.filter((section) => !moving.includes(section));
  if (isWhole) {
    if (!instructionIn(target.front)) setInstruction(target.front, instructionIn(page.front));
    setInstruction(page.front, '');
    return asRedirect(page, target);
  }
  page.state.movedTo = distinct([...(page.state.movedTo ?? []), target.id]);
  return reshaped(page);
}

/** Puts a section after its namesake, or else last. Its old page had the title `from`. */
function putSection(section: Section, from: string, target: Page): void {
  if (!section.role && !section.heading) {
    // The lead is written anew from what both leads cited. Whatever else this one holds stays.
    const lead = leadOf(target);
    lead.alsoUses = distinct([...lead.alsoUses, ...section.alsoUses]);
    if (section.covers.length === 0 && !isEdited(section)) return;
    section.heading = from;
  } else if (section.role && !section.text.startsWith('#')) {
    // Without a heading, the user's words would read as part of the section above.
    section.text = `## ${from}\n\n${section.text}`;
  }
  const own = target.sections.filter((each) => !isDerived(each));
  const namesake = own.findLast(
    ({ heading }) => heading !== '' && titleKey(heading) === titleKey(section.heading),
  );
  const previous = namesake ?? own.at(-1);
  target.sections.splice(previous ? target.sections.indexOf(previous) + 1 : 0, 0, section);
}

/**
 * Makes `target` the home of these passages, and returns the other pages that this changes. A
 * section with no other passages moves, with the user's edits. The rest are copied until written.
 */
export function movePassages(sources: Source[], target: Page, snapshot: Snapshot): Page[] {
  const { wiki, pathNow, renames, settings } = snapshot;
  const wanted = new Set(sources.map(({ note, passage }) => note.path + passage.hash));
  const paths = new Set(sources.map(({ note }) => note.path));
  const changed = wiki.pagesThat('isWritten').flatMap((stored) => {
    const records = stored.state.notes.filter(({ path }) => paths.has(pathNow(path)));
    const pathOf = new Map(records.map(({ key, path }) => [key, pathNow(path)]));
    const isTaken = (ref: string) =>
      wanted.has(`${pathOf.get(noteKeyOf(ref))}${passageHashOf(ref)}`);
    const isHit = ({ covers }: Pick<Section, 'covers'>) => covers.some(isTaken);
    if (stored.id === target.id || !stored.state.sections.some(isHit)) return [];

    const page = openPage(stored);
    const hit = contentOf(page).filter(isHit);
    const whole = hit.filter(({ heading, covers }) => heading && covers.every(isTaken));
    for (const section of hit) {
      section.stale = true;
      if (whole.includes(section)) continue;
      section.alsoUses = [...section.alsoUses, ...section.covers.filter(isTaken)];
      section.covers = section.covers.filter((ref) => !isTaken(ref));
      section.verbatim &&= Math.min(section.verbatim, section.covers.length) || undefined;
    }
    return moveSections(page, whole, target, snapshot);
  });

  const covered = new RecordedCoverage([{ ...target.state, sections: target.sections }], renames);
  const rest = sources.filter((it) => !covered.passagesOf(it.note.path).has(it.passage.hash));
  const before = new Set(target.sections);
  for (const [note, own] of groupBy(rest, (source) => source.note)) {
    const drafts = layOut([], own, { maxNotes: settings.batchSize });
    addSections(
      target,
      drafts.map((draft) => ({ ...draft, heading: fallbackHeading(note) })),
    );
  }
  for (const section of target.sections.filter((each) => !before.has(each))) {
    Object.assign(section, { stale: true, verbatim: section.covers.length });
  }
  return changed;
}

/** The page that has received passages, as the owner's own. It spans rooms if it must. */
export function finishTarget(target: Page, mustSpan: boolean, snapshot: Snapshot): Page {
  const { state } = target;
  const hasOthers = state.notes.some((record) => snapshot.roomOfNote(record) !== state.room);
  if (snapshot.settings.grouping === 'subjects' && (mustSpan || hasOthers)) {
    Object.assign(state, { room: '', isSubject: true, grouping: 'subjects' });
    // It counts as placed by the user, so that its file stays where links expect it.
    const name = state.assignedPath.slice(state.assignedPath.lastIndexOf('/'));
    state.assignedPath = snapshot.wiki.paths.folder(folderFor(state)) + name;
  }
  state.isKept = true;
  leadOf(target);
  return reshaped(target);
}

/** A page without a lead gets an empty one, for the model to fill. */
function leadOf(page: Page): Section {
  const standing = contentOf(page).find((section) => !section.heading);
  const lead = standing ?? plainSection('');
  if (!standing) page.sections.unshift(lead);
  return lead;
}

/** Marks the lead as stale, since it speaks of what the page held before. */
function reshaped(page: Page): Page {
  for (const section of contentOf(page)) if (!section.heading) section.stale = true;
  showHeadingsOnce(page);
  pruneSmallSubjects(page);
  const stale = page.sections.some((section) => section.stale) || page.state.stale;
  Object.assign(page.state, { stale, related: undefined, linked: undefined });
  return page;
}
