import { mapLinks } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { shortList } from '../../messages/amounts';
import { sayIn } from '../../messages/message';
import { sentencesOf } from '../../text/sentences';
import { once } from '../../util/once';
import { clip, noteName } from '../../util/strings';
import { hasTrait } from '../kinds';
import { MARKS } from '../page/normal-form';
import { contentOf, type Page, type StoredPage } from '../page/page';
import { ownTextOf } from '../page/text';

const MAX_LENGTH = 240;
const CODE_OR_MATH = /^[ \t]*(`{3,}|~{3,}|\$\$$)[^]*?^[ \t]*\1.*/gm;
/** A paragraph or a list item, but no heading, callout, table, embed, HTML, comment, rule or source line. */
const PROSE =
  /^(?:(?:[-*+]|\d+[.)]) +|(?![#>|<—\s]|!\[|%%|\$\$|[-=*_]{3}))(.+(?:\n(?![ \t]*(?:[-*+] |\d+[.)] |[#>|]|$)).+)*)/gm;

/** The first sentence of a subject's lead, which is verified and follows the notes. */
export function summaryOf(page: Page): string | undefined {
  const [first] = contentOf(page);
  return page.state.isSubject && first?.heading === '' ? firstSentenceOf(first.text) : undefined;
}

/** A page in one sentence, for a listing. It is read from the text, so the user's correction counts. */
export const sentenceOf = once((page: StoredPage): string => {
  const { notes, language } = page.state;
  if (hasTrait(page.state, 'copiesNotes') && notes.length > 0)
    return sayIn(language, 'entry-merged');
  const sentence = firstSentenceOf(ownTextOf(page));
  if (sentence) return sentence;
  const names = notes.map(({ path }) => plainLine(noteName(path)));
  return sayIn(language, names[0] === undefined ? 'entry-own-words' : 'entry-notes', {
    notes: shortList(names, 1),
  });
});

export function firstSentenceOf(markdown: string): string | undefined {
  for (const [, block = ''] of markdown.replace(CODE_OR_MATH, '').matchAll(PROSE)) {
    const plain = mapLinks(block.replace(MARKS, '').replace(/\s+/g, ' '), (link) =>
      link.embed ? '' : (link.label ?? noteName(link.target)),
    );
    const sentence = plainLine(sentencesOf(plain)[0] ?? '');
    if (/\p{L}/u.test(sentence)) return clip(sentence.replace(/:$/, '.'), MAX_LENGTH);
  }
  return undefined;
}
