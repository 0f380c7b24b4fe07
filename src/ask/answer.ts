import { NOT_IN_NOTES } from '../compile/request/prompts';
import { verifyReply } from '../compile/verify/verify';
import type { Source } from '../sources/note';
import { footnoteText } from '../wiki/page/footnotes';
import { type Block, citesOf, type SectionDraft } from '../wiki/render/draft';
import { renderSection } from '../wiki/render/render';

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

/** A symbol, so that an answer's JSON does not carry the whole of each cited note. */
export const DRAFT = Symbol('draft');

export interface Answer {
  question: string;
  outcome: 'answered' | 'not-in-notes' | 'no-model' | 'failed';
  /** The verified text with its footnotes' definitions. Empty unless answered. */
  markdown: string;
  hits: Hit[];
  /** The model that answered. */
  model?: string;
  /** A sentence for the user: why there is no answer, or what was left out of it. */
  message?: string;
  /** @internal */
  [DRAFT]?: SectionDraft;
}

/** Verifies a reply as one section. There is no draft if nothing of it is left. */
export function draftOf(
  reply: string,
  ids: Map<string, Source>,
  options: { language: string },
): { draft?: SectionDraft; dropped: number } {
  const { drafts, dropped } = verifyReply(reply.replaceAll(NOT_IN_NOTES, ''), [ids], options);
  const blocks = drafts
    .flat()
    .flatMap(({ heading, blocks }): Block[] =>
      heading && blocks.length > 0 ? [{ kind: 'subheading', text: heading }, ...blocks] : blocks,
    );
  const alsoUses = [...new Set(blocks.flatMap(citesOf))];
  const draft = { heading: '', blocks, verbatim: [], covers: [], alsoUses };
  return { draft: alsoUses.length > 0 ? draft : undefined, dropped: dropped.length };
}

/** A draft's text, with footnotes numbered from 1. */
export function markdownOf(draft: SectionDraft): string {
  const numbers = new Map<string, number>();
  const spans = renderSection(draft, (source) => {
    const definition = footnoteText(source);
    if (!numbers.has(definition)) numbers.set(definition, numbers.size + 1);
    return String(numbers.get(definition));
  });
  const definitions = [...numbers].map(([definition, number]) => `[^${number}]: ${definition}`);
  return `${spans.map(({ text }) => text).join('')}\n\n${definitions.join('\n')}\n`;
}
