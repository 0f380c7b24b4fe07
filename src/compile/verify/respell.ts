import { maskLiterals, replaceMasked } from '../../markdown/mask';
import { isExhibit, mustBePlaced, type Source } from '../../sources/note';
import { tokensIn } from '../analysis';
import { CITATION, hasWords, ID_LIST, idsIn, maskForCitations } from '../request/citations';
import { LinkIds } from '../request/link-ids';

const LABEL =
  '(?:[*_]*(?:sources?|refs?|references?|citations?|passages?|cf\\.?|see)[*_]*:?[*_]* ?)';
const OPENER = '(?:\\\\?[[({［（【〔]|<sup>|\\^(?=\\[))';
const CLOSER = '(?:\\\\?[\\])}］）】〕]|</sup>)';
/** Ids within any brackets, with any emphasis around them and any label before them. */
const WRAPPED = new RegExp(
  `([*_\`]{0,3})(${OPENER}{1,3})${LABEL}?(${ID_LIST})(${CLOSER}{1,3})\\1(?!\\()`,
  'gi',
);
const LABELLED_END = new RegExp(
  `(?:^|([.!?。]) )[(*_]{0,3}${LABEL}([\\w ,;[\\]–-]+)[.)*]{0,4}$`,
  'i',
);
const NOT_A_WORD = /\band\b|[a-z]{0,2}\d+|[\W_]/gi;
const OPENING_CITATIONS = new RegExp(`^(?:${CITATION.source},? ?)+[:–—-]? ?`, 'i');
const CITATIONS = new RegExp(`(?:${CITATION.source},? ?)+`, 'gi');
/** Most lines end in a plain citation or are a plain placement, and need no closer look. */
const PLAIN_IDS = /[.!?] \[[a-z]+\d+(?:, [a-z]+\d+)*\]$|^\{\{[a-z]+\d+(?:-[a-z]+\d+)?\}\}$/;
const MATH = /\\\((.+?)\\\)|\\\[(.+?)\\\]|\$\$(.+?)\$\$|\$([^$]+)\$|`\$?([^`]+?)\$?`/g;

/**
 * Rewrites a line of a reply into the one spelling that the later steps read: citations as `[a1]`
 * after their text, links with their targets, and math with its note's delimiters.
 */
export function respeller(parts: Map<string, Source>[]): (line: string) => string {
  const ids = new Map(parts.flatMap((own) => [...own]));
  const passages = [...ids.values()].map(({ passage }) => passage);
  const links = new LinkIds(passages);
  let notes: string | undefined;
  const notesHave = (text: string) =>
    (notes ??= passages.map((p) => p.text).join('\n')).includes(text);
  const bare = (tex: string) => tex.replace(/^\$+|\$+$|\s/g, '');
  let math: Map<string, string> | undefined;

  /** "(B12)" is a vitamin if the notes speak of it, or if the request has no such id. */
  const areIds = (list: string) =>
    idsIn(list).some((id) => ids.has(id)) &&
    !list
      .match(/[a-z]+\d+/gi)
      ?.every((id) => notesHave(id) && new RegExp(`\\b${id}\\b`).test(notes ?? ''));

  const withPlainCitations = (line: string) => {
    if (!/[a-z]\d/i.test(line.replace(PLAIN_IDS, ''))) return line;
    const unticked = line.replace(/`([[{][^`]*[\]}])`/g, (found, inner: string) =>
      !notesHave(inner) && inner.replace(WRAPPED, '') === '' ? inner : found,
    );
    const masked = maskLiterals(unticked);
    return replaceMasked(
      unticked,
      masked,
      WRAPPED,
      (found, { 2: open = '', 3: list = '', 4: close = '', index }) => {
        if (found === `[${list}]` || !areIds(list)) return found;
        const before = unticked.slice(0, index);
        const cited = idsIn(list).flatMap((id) => ids.get(id) ?? []);
        // Braces place a passage, unless they close a sentence that retells it.
        const closesText =
          /\p{L}/u.test(before.replace(/\{\{.*?\}\}/g, '')) && !/[:：][*_ ]*$/.test(before);
        const places =
          open.includes('{') && (!closesText || cited.some(({ passage }) => mustBePlaced(passage)));
        // A bracket without its partner belongs to the text, as in "(or rye [a1])".
        const extra = (own: string, other: string) =>
          [...own.replace(/<\/?sup>|[\\^]/g, '')].length >
          other.replace(/<\/?sup>|[\\^]/g, '').length;
        const [head, tail] = [
          extra(open, close) ? open.charAt(0) : '',
          extra(close, open) ? close.slice(-1) : '',
        ];
        return head + (places ? `{{${list}}}` : `[${list}]`) + tail;
      },
    ).replace(LABELLED_END, (found, stop: string = '', list: string) =>
      list.replace(NOT_A_WORD, '') === '' && areIds(list)
        ? `${stop}[${idsIn(list).join(', ')}]`
        : found,
    );
  };

  const withOwnMath = (line: string) => {
    if (!/\\[([]|[$`]/.test(line)) return line;
    math ??= new Map(
      passages
        .filter((passage) => !isExhibit(passage) && passage.text.includes('$'))
        .flatMap((passage) =>
          tokensIn(passage)
            .filter(({ kind }) => kind === 'math')
            .map(({ from, to }) => passage.text.slice(from, to))
            .map((tex) => [bare(tex), tex] as const),
        ),
    );
    return line.replace(MATH, (found, inline?: string, ...others: unknown[]) => {
      const tex = inline ?? others.find((group) => typeof group === 'string') ?? '';
      const own = math?.get(bare(tex));
      if (!own && !inline) return found;
      // As math, what the notes lack is checked like code.
      return notesHave(found) ? found : (own ?? `$${tex.trim()}$`);
    });
  };

  return (line) => withCitationsLast(withOwnMath(withPlainCitations(links.restore(line))));
}

/** Citations that open a line, as they do in the request, go after the text that they stand for. */
function withCitationsLast(line: string): string {
  const [opening] = OPENING_CITATIONS.exec(line) ?? [];
  const rest = line.slice(opening?.length);
  if (!opening || !hasWords(rest) || rest.startsWith('(')) return line;
  let pending = `[${idsIn(opening).join(', ')}]`;
  const masked = maskForCitations(rest);
  if (/[\]］】]\W?$/.test(masked)) return `${rest} ${pending}`;
  const shifted = replaceMasked(rest, masked, CITATIONS, (found) => {
    const earlier = pending;
    pending = found.trim();
    return `${earlier} `;
  });
  return `${shifted} ${pending}`;
}
