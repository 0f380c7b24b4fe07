import type { Note, Source } from '../../sources/note';
import { flatMap, sum } from '../../util/lists';
import { mergeSection } from '../edits/merge';
import { footnoteId, footnoteText } from '../page/footnotes';
import { keyCandidate } from '../page/note-paths';
import { contentOf, type Page } from '../page/page';
import { splitPieces } from '../page/pieces';
import {
  createSection,
  plainSection,
  removeMovedPieces,
  rewordSection,
  type Section,
} from '../page/section';
import {
  fingerprintHash,
  KEY_LENGTH,
  type NoteRecord,
  orderOf,
  passageHashOf,
} from '../page/state';
import { countVerbatim, type SectionDraft, type Span } from '../render/draft';
import { renderSection } from '../render/render';
import { citedOnce } from '../render/runs';

/** What a page records of a note, apart from its key. */
export function describeNote(note: Note): Omit<NoteRecord, 'key'> {
  const linking = note.passages.filter((passage) => passage.links.length > 0);
  const links = linking.map(({ hash, links }): [string, string[]] => [
    hash,
    links.map((link) => link.path ?? `?${link.target}`),
  ]);
  return {
    path: note.path,
    hash: note.hash,
    context: note.context,
    order: orderOf(note),
    tags: note.tags.length > 0 ? note.tags : undefined,
    links: links.length > 0 ? Object.fromEntries(links) : undefined,
    transcripts: note.transcripts,
  };
}

/** Gives each note its key on this page, and records the notes that are new to it. */
export function noteKeys(page: Page): (note: Note) => string {
  const keys = new Map(page.state.notes.map((record) => [record.path, record.key]));
  const footnoted = [...page.footnotes.keys()].map((id) => id.slice(0, KEY_LENGTH));
  const taken = new Set([...keys.values(), ...footnoted]);
  return (note) => {
    let key = keys.get(note.path);
    if (key !== undefined) return key;
    for (let n = 0; key === undefined || taken.has(key); n++)
      key = keyCandidate(note.path, n, KEY_LENGTH);
    keys.set(note.path, key);
    taken.add(key);
    page.state.notes.push({ key, ...describeNote(note) });
    return key;
  };
}

/** Turns a draft into a section of this page, defining its footnotes there. */
export function sectionOf(page: Page, draft: SectionDraft, headed = true): Section {
  const keyFor = noteKeys(page);
  const ref = ({ note, passage }: Source) => keyFor(note) + passage.hash;
  const covers = draft.covers.map(ref);
  const alsoUses = draft.alsoUses.map(ref);
  const footnote = (source: Source) => {
    const id = footnoteId(keyFor(source.note), source);
    if (!page.footnotes.has(id)) page.footnotes.set(id, footnoteText(source));
    return id;
  };
  const body = renderSection(draft, footnote, page.state.language);
  const keys = new Map(page.state.notes.map((record) => [record.path, record.key]));
  const spans: Span[] = [
    { text: draft.heading && headed ? `## ${draft.heading}\n\n` : '', notes: [] },
    ...citedOnce(body).map(({ text, notes }) => ({
      text,
      notes: flatMap(notes, (p) => keys.get(p) ?? []),
    })),
  ];
  const verbatim = countVerbatim(draft) || undefined;
  return createSection(spans, { heading: draft.heading, covers, alsoUses, verbatim });
}

/** Puts drafts where `old` stood. These must be unedited. */
export function replaceSections(page: Page, old: Section[], drafts: SectionDraft[]): void {
  const fresh = drafts.map((draft) => sectionOf(page, draft));
  page.sections = page.sections.flatMap((section) =>
    section === old[0] ? fresh : old.includes(section) ? [] : section,
  );
}

/** Forgets the small subjects' passages that the page no longer covers, and so their titles. */
export function pruneSmallSubjects({ state, sections }: Page): void {
  if (!state.smallSubjects) return;
  const covered = new Set(sections.flatMap((section) => section.covers).map(passageHashOf));
  const entries = Object.entries(state.smallSubjects)
    .map(([title, hashes]) => [title, hashes.filter((hash) => covered.has(hash))] as const)
    .filter(([, hashes]) => hashes.length > 0);
  state.smallSubjects = entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Rewrites a section that the user edited, keeping their edits. */
export function mergeDrafts(page: Page, old: Section, drafts: SectionDraft[]): void {
  const parts = drafts.map((draft, i) => sectionOf(page, draft, i === 0 && isHeaded(old)));
  const fresh: Section = {
    role: parts.length > 0 ? undefined : 'user',
    heading: drafts[0]?.heading ?? '',
    covers: parts.flatMap((part) => part.covers),
    alsoUses: parts.flatMap((part) => part.alsoUses),
    verbatim: sum(parts, (part) => part.verbatim ?? 0) || undefined,
    fingerprints: parts.flatMap((part) => part.fingerprints),
    text: parts.map((part) => part.text).join('\n\n'),
  };
  const standing = new Set(fresh.fingerprints.map(fingerprintHash));
  const others = page.sections.filter((section) => section !== old);
  removeMovedPieces(others, [old], (fingerprint) => !standing.has(fingerprintHash(fingerprint)));
  if (fresh.heading) renameSection(old, fresh.heading);
  page.sections[page.sections.indexOf(old)] = mergeSection(old, fresh, page.state.language);
}

/** Gives a section another heading. One that the user renamed keeps showing theirs. */
export function renameSection(section: Section, heading: string): void {
  const [was, now] = [`## ${section.heading}`, `## ${heading}`];
  if (isHeaded(section)) {
    const lines = section.text.split('\n').map((line) => (line === was ? now : line));
    rewordSection(section, lines.join('\n'));
    section.fingerprints = [...plainSection(now).fingerprints, ...section.fingerprints.slice(1)];
  }
  section.heading = heading;
}

/** Adds each draft after the section of its name, or else after the last. A lead goes first. */
export function addSections(page: Page, drafts: SectionDraft[]): void {
  for (const draft of drafts) {
    const content = contentOf(page);
    const namesake = content.findLast(
      (s) => s.heading.toLowerCase() === draft.heading.toLowerCase(),
    );
    const previous = namesake ?? (draft.heading ? content.at(-1) : undefined);
    const section = sectionOf(page, { ...draft, heading: namesake?.heading ?? draft.heading });
    page.sections.splice(previous ? page.sections.indexOf(previous) + 1 : 0, 0, section);
  }
}

/** Of neighbours under one heading, only the first shows it. */
export function showHeadingsOnce(page: Page): void {
  let above = '';
  page.sections = page.sections.flatMap((section) => {
    if (section.role === 'user' && !section.text) return [];
    const wanted = section.heading !== above;
    above = section.heading;
    if (section.role || !section.heading || wanted === isHeaded(section)) return section;
    const heading = plainSection(`## ${section.heading}`);
    if (wanted) {
      const text = section.text && `${heading.text}\n\n${section.text}`;
      return { ...section, text, fingerprints: [...heading.fingerprints, ...section.fingerprints] };
    }
    const [first, second] = splitPieces(section.text);
    if (first?.text !== heading.text || !second) return section;
    const text = section.text.slice(second.from - second.prefix.length);
    return { ...section, text, fingerprints: section.fingerprints.slice(1) };
  });
}

function isHeaded(section: Section): boolean {
  return section.fingerprints[0] === plainSection(`## ${section.heading}`).fingerprints[0];
}
