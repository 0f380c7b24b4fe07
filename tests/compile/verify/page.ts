import { layOut } from '../../../src/compile/layout/layout';
import { writeRequest } from '../../../src/compile/request/write-request';
import { verifyReply } from '../../../src/compile/verify/verify';
import { type Source, sourcesOf } from '../../../src/sources/note';
import { parseNote } from '../../../src/sources/parse';
import { renderSection } from '../../../src/wiki/render/render';

/** The passages of notes given by name. */
export function sourcesIn(notes: Record<string, string>): Source[] {
  return Object.entries(notes).flatMap(([name, text]) => sourcesOf(parseNote(`${name}.md`, text)));
}

export function requestFor(parts: Source[][], language = '') {
  const pages = parts.map((sources) => ({
    kind: 'page' as const,
    title: 'Page',
    headings: [],
    sources,
  }));
  return writeRequest(pages, { language, style: '' });
}

/** Takes a reply all the way to a page, on which a footnote's id is its note's name. */
export function pageFor(
  notes: Record<string, string>,
  reply: string,
  { language = '', maxNotes = 25 } = {},
) {
  const sources = sourcesIn(notes);
  const { drafts, dropped } = verifyReply(reply, requestFor([sources], language).ids, { language });
  const sections = layOut(drafts[0], sources, { maxNotes });
  const text = sections
    .flatMap((section) => [
      ...(section.heading ? [`## ${section.heading}`] : []),
      renderSection(section, ({ note }) => note.path.slice(0, -3))
        .map((span) => span.text)
        .join(''),
    ])
    .join('\n\n');
  return {
    text,
    sections,
    reasons: dropped.map(({ reason }) => reason),
    verbatim: textsOf(
      sections.flatMap(({ blocks, verbatim }) => [
        ...blocks.flatMap((block) =>
          block.kind === 'exhibit' && block.standsIn ? block.sources : [],
        ),
        ...verbatim,
      ]),
    ),
  };
}

export function textsOf(sources: Source[]): string[] {
  return sources.map(({ passage }) => passage.text);
}
