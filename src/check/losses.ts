import type { Snapshot } from '../compile/snapshot';
import type { Clock } from '../host';
import { mapLinks } from '../markdown/links';
import { HIDDEN, maskAtoms } from '../markdown/mask';
import { sanitize } from '../markdown/sanitize';
import { isExhibit, type Passage } from '../sources/note';
import type { Vault } from '../sources/vault';
import { factsOf, holds } from '../text/facts/facts';
import { termsOf } from '../text/terms';
import { groupBy } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { hasTrait } from '../wiki/kinds';
import type { Page } from '../wiki/page/page';
import { splitPieces } from '../wiki/page/pieces';
import type { Section } from '../wiki/page/section';
import { noteKeyOf } from '../wiki/page/state';
import { examples, finding, type Finding } from './findings';
import { type Excerpt, Standing } from './standing';

const MESSAGES = {
  'lost-text': 'Text of this note is no longer on the page',
  'lost-exhibit': 'Code, a table, math or an embed of this note is missing or altered',
  'lost-fact': 'Hard facts of this note are missing',
};

interface Loss {
  kind: keyof typeof MESSAGES;
  text: string;
}

/** A text says a sentence if it has this share of its terms. */
const LEAST_KEPT = 0.75;

/** What a topic or merged page answers for and does not hold. Edited notes are left to `stale`. */
export async function losses(
  page: Page,
  snapshot: Snapshot,
  resolve: Vault['resolve'],
  clock: Clock,
): Promise<Finding[]> {
  const standing = new Standing(page, resolve);
  const isMerged = hasTrait(page.state, 'copiesNotes');
  const claims = groupBy(
    page.sections.flatMap((section) => section.covers.map((ref) => ({ section, ref }))),
    ({ ref }) => noteKeyOf(ref),
  );

  const findings: Finding[] = [];
  const listed: string[] = [];
  for (const record of page.state.notes) {
    const { key, path, hash } = record;
    const file = snapshot.statusOf(record, undefined);
    if (typeof file === 'string' || file.path !== path || file.hash !== hash) continue;
    const own = claims.get(key) ?? [];
    // A copy speaks for itself. A retelling, or a note that is only listed, needs its link.
    const needsLink = isMerged ? own.length === 0 : own.length > 0;
    if (needsLink && !standing.linked.has(path)) {
      findings.push(finding('lost-text', page.path, [path], 'The page no longer cites this note.'));
      continue;
    }
    if (needsLink && isMerged) listed.push(path);

    const refs = new Set(own.map(({ ref }) => ref));
    const lossesOf = inspector(standing, key, [...new Set(own.map(({ section }) => section))]);
    const claimed = file.parse().passages.filter((passage) => refs.has(key + passage.hash));
    const lost = await mapInSlices(claimed, clock, lossesOf);
    for (const [kind, group] of groupBy(lost.flat(), (loss) => loss.kind)) {
      const message = `${MESSAGES[kind]}: ${examples(group.map(({ text }) => text))}.`;
      findings.push(finding(kind, page.path, [path], message));
    }
  }
  if (listed.length === 0) return findings;
  const message = 'The page has reached its greatest size, so these notes are only linked.';
  return [...findings, finding('listed', page.path, listed, message)];
}

/** Looks for passages of the note with this key in the sections that answer for them. */
function inspector(standing: Standing, key: string, sections: Section[]) {
  const { excerpts, touched, shortened } = standing.of(key, sections);
  return (passage: Passage): Loss[] => {
    const sentences = touched && !isExhibit(passage) ? splitPieces(passage.text) : [];
    const deleted = shortened && sentences.find(({ text }) => !isSaid(text, excerpts));
    if (deleted) return [{ kind: 'lost-text', text: deleted.text }];

    // A number that the user took out of a sentence is lost, even if some code has it too.
    const reworded = sentences.some(
      ({ text }) => ownTerms(text).length > 0 && isSaid(text, [standing.byHand]),
    );
    const holdsCode = sentences.some(({ text }) => text.includes('\n'));
    const within = reworded && !holdsCode ? excerpts.map((excerpt) => excerpt.prose) : excerpts;
    const missingAs = (text: string) => missing(passage, standing.plain(text), within);
    // A page has the passage as it is, or as it was made harmless.
    const text = withoutDeadLinks(passage);
    return missingAs(text).length === 0 ? [] : missingAs(sanitize(text));
  };
}

/** A link that died with a rename may have followed its file on the page, so it is not looked for. */
function withoutDeadLinks({ text, links }: Passage): string {
  return mapLinks(text, ({ target }) =>
    links.some((link) => !link.path && link.target === target) ? HIDDEN : undefined,
  );
}

function missing(passage: Passage, text: string, excerpts: Excerpt[]): Loss[] {
  if (isExhibit(passage)) {
    const stands = excerpts.some((excerpt) =>
      text.split(HIDDEN).every((part) => excerpt.has(part)),
    );
    return stands ? [] : [{ kind: 'lost-exhibit', text: passage.text }];
  }
  return factsOf(text)
    .facts.filter((fact) => !excerpts.some((excerpt) => holds(excerpt.facts, fact)))
    .map((fact) => ({ kind: 'lost-fact', text: fact.text }));
}

function isSaid(sentence: string, excerpts: Excerpt[]): boolean {
  const words = ownTerms(sentence);
  const kept = words.filter((word) => excerpts.some((excerpt) => excerpt.terms.has(word)));
  return kept.length >= words.length * LEAST_KEPT;
}

function ownTerms(sentence: string): string[] {
  return [...new Set(termsOf(maskAtoms(sentence)))];
}
