import type { Snapshot } from '../compile/read/snapshot';
import type { Clock } from '../host';
import { mapLinks } from '../markdown/links';
import { HIDDEN } from '../markdown/mask';
import { sanitize } from '../markdown/sanitize';
import { message } from '../messages/message';
import { isExhibit, type Passage } from '../sources/note';
import type { Vault } from '../sources/vault';
import { factsOf, holds } from '../text/facts/facts';
import { distinct, groupBy } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { hasTrait } from '../wiki/kinds';
import type { Page } from '../wiki/page/page';
import { splitPieces } from '../wiki/page/pieces';
import { isEdited } from '../wiki/page/section';
import { noteKeyOf } from '../wiki/page/state';
import { type Loss, lossClassifier, ownTerms } from './corrections';
import { examples, finding, type Finding } from './findings';
import { type Excerpt, PageText } from './page-text';

/** A sentence counts as present if this share of its terms is. */
const MIN_TERMS_KEPT = 0.75;

/** What a page should cover and lacks. Edited notes are reported by `staleFindings`. */
export async function losses(
  page: Page,
  snapshot: Snapshot,
  resolve: Vault['resolve'],
  clock: Clock,
): Promise<Finding[]> {
  const pageText = new PageText(page, resolve);
  const isMerged = hasTrait(page.state, 'copiesNotes');
  const coveredByNote = groupBy(
    page.sections.flatMap((section) => section.covers.map((ref) => ({ section, ref }))),
    ({ ref }) => noteKeyOf(ref),
  );

  const classify = lossClassifier(page, snapshot);
  const findings: Finding[] = [];
  const listed: string[] = [];
  for (const record of page.state.notes) {
    const { key, path, hash } = record;
    const file = snapshot.usableFile(record);
    if (!file || file.path !== path || file.hash !== hash) continue;
    const own = coveredByNote.get(key) ?? [];
    // A verbatim copy needs no link. Rewritten text, or a note that is only listed, does.
    const needsLink = isMerged ? own.length === 0 : own.length > 0;
    const isUncited = needsLink && !pageText.linked.has(path);
    if (needsLink && isMerged && !isUncited) listed.push(path);

    // Text that was written from other passages need not hold these to the letter.
    const comparable = own.filter(({ section }) => !section.isResplit || isEdited(section));
    const refs = new Set(comparable.map(({ ref }) => ref));
    const standing = pageText.forNote(key, distinct(own.map(({ section }) => section)));
    const note = file.parse();
    const covered = note.passages.filter((passage) => refs.has(key + passage.hash));
    const lost = await mapInSlices(covered, clock, (passage) =>
      classify({ note, passage }, lossesOf(passage, standing, pageText), standing.replacements),
    );
    const isOverturned =
      lost.flat().length > 0 && lost.flat().every(({ kind }) => kind === 'overturned');
    if (isUncited && !isOverturned) {
      findings.push(finding('lost-text', page.path, [path], message('found-uncited')));
      continue;
    }
    for (const [kind, group] of groupBy(lost.flat(), (loss) => loss.kind)) {
      const texts = group.map(({ text }) => text);
      findings.push(
        finding(kind, page.path, [path], message(`found-${kind}`, { texts: examples(texts) })),
      );
    }
  }
  if (listed.length === 0) return findings;
  return [...findings, finding('listed', page.path, listed, message('found-listed'))];
}

/** Looks for a passage in the sections that cover its note. */
function lossesOf(
  passage: Passage,
  { excerpts, edited, shortened }: ReturnType<PageText['forNote']>,
  pageText: PageText,
): Loss[] {
  if (isExhibit(passage) && pageText.hasPieces(sanitize(passage.text))) return [];
  const sentences = edited && !isExhibit(passage) ? splitPieces(passage.text) : [];
  const deleted = shortened ? sentences.filter(({ text }) => !isPresent(text, excerpts)) : [];
  if (deleted.length > 0) return deleted.map(({ text }) => ({ kind: 'lost-text', text }));

  // A number that the user took out of a sentence is lost, even if some code has it too.
  const reworded = sentences.some(
    ({ text }) => ownTerms(text).length > 0 && isPresent(text, [pageText.userText]),
  );
  const holdsCode = sentences.some(({ text }) => text.includes('\n'));
  const within = reworded && !holdsCode ? excerpts.map((excerpt) => excerpt.prose) : excerpts;
  const missingAs = (text: string) => missing(passage, pageText.normalizeLinks(text), within);
  // A page has the passage as it is, or sanitized.
  const text = withoutDeadLinks(passage);
  return missingAs(text).length === 0 ? [] : missingAs(sanitize(text));
}

/** Hides links that a rename broke, since the page may have updated them. */
function withoutDeadLinks({ text, links }: Passage): string {
  return mapLinks(text, ({ target }) =>
    links.some((link) => !link.path && link.target === target) ? HIDDEN : undefined,
  );
}

function missing(passage: Passage, text: string, excerpts: Excerpt[]): Loss[] {
  if (isExhibit(passage)) {
    const present = excerpts.some((excerpt) =>
      text.split(HIDDEN).every((part) => excerpt.has(part)),
    );
    return present ? [] : [{ kind: 'lost-exhibit', text: passage.text }];
  }
  return factsOf(text)
    .facts.filter((fact) => !excerpts.some((excerpt) => holds(excerpt.facts, fact)))
    .map((fact) => ({ kind: 'lost-fact', text: fact.text, fact }));
}

function isPresent(sentence: string, excerpts: Excerpt[]): boolean {
  const words = ownTerms(sentence);
  const kept = words.filter((word) => excerpts.some((excerpt) => excerpt.terms.has(word)));
  return kept.length >= words.length * MIN_TERMS_KEPT;
}
