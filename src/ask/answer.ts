import { verifyReply } from '../compile/verify/verify';
import { mapLinks } from '../markdown/links';
import { maskLiterals, replaceMasked } from '../markdown/mask';
import type { Source } from '../sources/note';
import { noteName } from '../util/strings';
import { footnoteText } from '../wiki/page/footnotes';
import { type Block, citesOf, type SectionDraft } from '../wiki/render/draft';
import { renderSection } from '../wiki/render/render';
import { NOT_IN_NOTES } from './prompts';

/** A note that the search found. */
export interface Hit {
  /** Its vault path. */
  note: string;
  title: string;
  /** The passage that matches best, as the note has it, cut short if it is long. */
  passage: string;
  heading?: string;
  /** The path of the page that has the note. */
  page?: string;
}

export interface AnswerSource {
  note: string;
  /** The note's title, with the headings above the passage and its date. */
  label: string;
  /** The target of a link to the passage, as in `[[target]]`. */
  link: string;
}

/** A symbol, so that an answer's JSON does not carry the whole of each cited note. */
export const DRAFT = Symbol('draft');

export interface Answer {
  question: string;
  outcome: 'answered' | 'not-in-notes' | 'no-model' | 'failed';
  /** The verified text with its footnotes' definitions. Empty unless answered. */
  markdown: string;
  /** What each footnote leads to, in the order of their numbers. */
  sources: AnswerSource[];
  hits: Hit[];
  /** The questions that it follows up, oldest first. */
  follows?: string[];
  /** The model that answered. */
  model?: string;
  /** A sentence for the user: why there is no answer, or what was left out of it. */
  message?: string;
  /** The model's statements that were left out, if any. They are unverified. */
  dropped?: string[];
  /** @internal */
  [DRAFT]?: SectionDraft;
}

/** Verifies a reply as one section. There is no draft if nothing of it is left. */
export function draftOf(
  reply: string,
  ids: Map<string, Source>,
  options: { language: string },
): { draft?: SectionDraft; dropped: string[] } {
  const { drafts, dropped } = verifyReply(reply.replaceAll(NOT_IN_NOTES, ''), [ids], options);
  const blocks = drafts
    .flat()
    .flatMap(({ heading, blocks }): Block[] =>
      heading && blocks.length > 0 ? [{ kind: 'subheading', text: heading }, ...blocks] : blocks,
    );
  const alsoUses = [...new Set(blocks.flatMap(citesOf))];
  const draft = { heading: '', blocks, verbatim: [], covers: [], alsoUses };
  return {
    draft: alsoUses.length > 0 ? draft : undefined,
    dropped: dropped.map(({ text }) => text),
  };
}

/** A draft's text, with footnotes numbered from 1. */
export function renderAnswer(draft: SectionDraft): Pick<Answer, 'markdown' | 'sources'> {
  const cited = new Map<string, Source>();
  const spans = renderSection(draft, (source) => {
    const definition = footnoteText(source);
    if (!cited.has(definition)) cited.set(definition, source);
    return String([...cited.keys()].indexOf(definition) + 1);
  });
  const definitions = [...cited.keys()].map((definition, i) => `[^${i + 1}]: ${definition}`);
  return {
    markdown: `${spans.map(({ text }) => text).join('')}\n\n${definitions.join('\n')}\n`,
    sources: [...cited].map(([definition, { note }]) => ({
      note: note.path,
      label: asPlainText(definition),
      link: /^\[\[([^|\]]*)/.exec(definition)?.[1] ?? note.path,
    })),
  };
}

/** An answer's text without the footnotes' definitions, and with each citation as a host shows it. */
export function withCitations(
  { markdown, sources }: Answer,
  show: (number: number) => string,
): string {
  const text = markdown
    .trimEnd()
    .split('\n')
    .slice(0, -sources.length - 1)
    .join('\n');
  return replaceMasked(text, maskLiterals(text), /\[\^(\d+)\]/g, (mark) =>
    show(Number(mark.slice(2, -1))),
  );
}

/** For a terminal: links become their words, and the marks of emphasis and escapes go. Code stays. */
export function asPlainText(markdown: string): string {
  const text = mapLinks(markdown, ({ label, target }) => label ?? noteName(target));
  const marks = /\\[!-/:-@[-`{-~]|\*\*|==|^#+ |\u200b/gm;
  return replaceMasked(text, maskLiterals(text), marks, (mark) =>
    mark[0] === '\\' ? mark.slice(1) : '',
  );
}
