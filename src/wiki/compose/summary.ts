import { mapLinks } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { firstSentence } from '../../text/sentences';
import { noteName } from '../../util/strings';
import { contentOf, type Page } from '../page/page';

const MAX_LENGTH = 240;
const MAX_HEADINGS = 5;

/**
 * A page in one line: the first sentence of its lead, or else its headings. Both are verified, and
 * both follow the notes, which a summary from the plan would not.
 */
export function summaryOf(page: Page): string {
  const sections = contentOf(page);
  const opening = sections[0]?.heading === '' ? (sections[0].text.split('\n', 1)[0] ?? '') : '';
  const plain = mapLinks(
    opening.replace(/\[\^[^[\]\s]+\]/g, ''),
    (link) => link.label ?? noteName(link.target),
  );
  const sentence = firstSentence(plain);
  if (/^[\p{L}\p{N}`*"]/u.test(sentence) && sentence.length <= MAX_LENGTH)
    return plainLine(sentence);
  const headings = new Set(sections.flatMap((section) => section.heading || []));
  return [...headings].slice(0, MAX_HEADINGS).join(' · ');
}
