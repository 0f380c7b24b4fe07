import { introductionOf, passageBefore, positionOf } from '../../sources/neighbours';
import { mustBePlaced, type Passage, type Source } from '../../sources/note';
import { append, groupBy, flatMap } from '../../util/lists';
import {
  type Block,
  byPassage,
  citesOf,
  type Draft,
  fallbackHeading,
  placedIn,
  type Quote,
  type SectionDraft,
} from '../../wiki/render/draft';
import { comparable } from '../analysis';
import { coverageOf } from './coverage';
import { Homes } from './homes';
import { withLabels } from './labels';
import { sayOnce } from './retellings';
import { SectionSize, sourcesUsedBy, splitSection } from './split';

/** A section while it is being filled. What it has no space for goes into its `overflow`. */
interface Section extends Draft {
  verbatim: Quote[];
  covers: Source[];
  size: SectionSize;
  overflow: Section[];
}

/**
 * Makes the drafts of one page into its sections, such that every required passage is covered by
 * one: woven into its text, placed as an exhibit, or else kept verbatim.
 */
export function layOut(
  drafts: Draft[],
  required: Source[],
  { maxNotes }: { maxNotes: number },
): SectionDraft[] {
  const wanted = byPassage(required);
  const merged = sayOnce(mergeByHeading(drafts), wanted);
  const unplaced = placeExhibits(merged, wanted);
  placeIntroductions(merged, wanted);
  const sectionOf = (draft: Draft): Section => {
    const size = new SectionSize(maxNotes).add(usedBy(draft));
    return { ...draft, verbatim: [], covers: [], size, overflow: [] };
  };
  const sections = merged.flatMap((draft) => splitSection(draft, maxNotes)).map(sectionOf);

  const coverage = coverageOf(sections);
  const placed = new Map<Passage, Section>();
  for (const section of sections) {
    for (const { passage } of placedIn(section)) placed.set(passage, section);
  }

  const homes = new Homes(sections);
  const chosenHomes = new Map<string, Section>();
  const homeOf = (source: Source): Section => {
    const { path } = source.note;
    const near = homes.near(source)?.section;
    if (near) return near;
    let home = chosenHomes.get(path) ?? homes.like(source);
    if (!home)
      sections.push((home = sectionOf({ heading: fallbackHeading(source.note), blocks: [] })));
    chosenHomes.set(path, home);
    return home;
  };
  const spaceIn = (home: Section, source: Source): Section => {
    let section = [home, home.overflow.at(-1)].find((each) => each?.size.fits([source]));
    if (!section) home.overflow.push((section = sectionOf({ ...home, blocks: [] })));
    section.size.add([source]);
    return section;
  };

  for (const source of wanted.values()) {
    const { passage } = source;
    const place = placed.get(passage);
    const told = place || unplaced.has(passage) ? undefined : coverage(source);
    const isPartly = told !== undefined && told.missing[0] !== passage.text;
    const covering = new Set(place ? [place] : isPartly ? told.sections : []);
    if (!place && told?.missing.length !== 0) {
      const section = spaceIn(homeOf(source), source);
      covering.add(section);
      if (!told) section.blocks.push({ kind: 'exhibit', sources: [source] });
      else
        section.verbatim.push(isPartly ? { ...source, excerpt: told.missing.join('\n') } : source);
    }
    for (const section of covering) section.covers.push(source);
  }
  return sections
    .flatMap((section) => [section, ...section.overflow])
    .filter(({ blocks, verbatim }) => blocks.length + verbatim.length > 0)
    .map(toSectionDraft);
}

/** Joins drafts of one name. The lead comes first. */
function mergeByHeading(drafts: Draft[]): Draft[] {
  const byHeading = new Map<string, Draft>([['', { heading: '', blocks: [] }]]);
  for (const { heading, blocks, factSources = [] } of drafts) {
    const earlier = byHeading.get(comparable(heading)) ?? { heading, blocks: [] };
    // Text that is appended must not land under an earlier draft's subheading.
    const [head, tail] = atSubheading(earlier.blocks);
    const [ownHead, ownTail] = atSubheading(blocks);
    byHeading.set(comparable(heading), {
      heading: earlier.heading,
      blocks: [...head, ...ownHead, ...tail, ...ownTail],
      factSources: [...(earlier.factSources ?? []), ...factSources],
    });
  }
  return [...byHeading.values()];
}

function atSubheading(blocks: Block[]): [Block[], Block[]] {
  const at = blocks.findIndex(({ kind }) => kind === 'subheading');
  return at < 0 ? [blocks, []] : [blocks.slice(0, at), blocks.slice(at)];
}

/**
 * Leaves each placed passage in one place, if it is required. An exhibit that was forgotten goes
 * next to the text from its note. Returns those whose note has no text on the page.
 */
function placeExhibits(drafts: Draft[], wanted: Map<Passage, Source>): Set<Passage> {
  const left = new Map(wanted);
  const byText = new Map<string, Source[]>();
  for (const draft of drafts) {
    const blocks: Block[] = [];
    for (const block of draft.blocks) {
      const sources =
        block.kind === 'exhibit' ? block.sources.filter(({ passage }) => left.delete(passage)) : [];
      const text = sources[0]?.passage.text;
      const last = blocks.at(-1);
      if (block.kind !== 'exhibit') blocks.push(block);
      else if (last?.kind === 'exhibit' && last.sources[0]?.passage.text === text)
        last.sources.push(...sources);
      else if (text !== undefined) {
        blocks.push({ ...block, sources });
        if (!byText.has(text)) byText.set(text, sources);
      }
    }
    draft.blocks = blocks;
  }

  const homes = new Homes(drafts);
  const before = new Map<Block, Block[]>();
  const after = new Map<Block, Block[]>();
  const unplaced = new Set<Passage>();
  for (const source of left.values()) {
    const identical = byText.get(source.passage.text);
    // The same words on another day are another event.
    if (identical && (mustBePlaced(source.passage) || !source.note.date)) {
      identical.push(source);
      continue;
    }
    if (!mustBePlaced(source.passage)) continue;
    const place = homes.near(source);
    if (place) {
      const side = place.position > positionOf(source) ? before : after;
      const sources = [source];
      append(side, place.block, { kind: 'exhibit', sources });
      byText.set(source.passage.text, sources);
    } else {
      unplaced.add(source.passage);
    }
  }
  for (const draft of drafts) {
    draft.blocks = draft.blocks
      .flatMap((block) => [...(before.get(block) ?? []), block, ...(after.get(block) ?? [])])
      .filter(
        (block, index, all) =>
          block.kind !== 'subheading' || citesOf(all[index + 1] ?? block).length > 0,
      );
  }
  return unplaced;
}

/**
 * Before a placed passage go those that lead up to it in its note, as far as the page does not tell
 * them. They read better there than in a callout.
 */
function placeIntroductions(drafts: Draft[], wanted: Map<Passage, Source>): void {
  const coverage = coverageOf(drafts);
  const placed = new Set(drafts.flatMap(placedIn).map(({ passage }) => passage));
  const untold = (passage: Passage | undefined): Source[] => {
    const source = passage && !placed.has(passage) && wanted.get(passage);
    if (!source || mustBePlaced(passage)) return [];
    const { statements, missing } = coverage(source);
    if (statements.length > 0 && missing[0] !== passage.text) return [];
    placed.add(passage);
    return [source];
  };
  const leadUpTo = (sources: Source[]): Block[] => {
    const earlier = flatMap(sources, (source) => untold(passageBefore(source)));
    const blocks = earlier.map((source): Block => ({
      kind: 'exhibit',
      sources: [source],
      standsIn: true,
    }));
    return earlier.length > 0 ? [...leadUpTo(earlier), ...blocks] : [];
  };
  for (const draft of drafts) {
    draft.blocks = draft.blocks.flatMap((block) => {
      if (block.kind !== 'exhibit') return [block];
      const introductions = flatMap(block.sources, (source) => untold(introductionOf(source)));
      const byText = groupBy(introductions, ({ passage }) => passage.text);
      return [
        ...leadUpTo(introductions),
        ...[...byText.values()].map((sources): Block => ({ kind: 'exhibit', sources })),
        block,
      ];
    });
  }
}

function usedBy({ blocks, factSources = [] }: Draft): Source[] {
  return [...flatMap(blocks, sourcesUsedBy), ...factSources];
}

function toSectionDraft(section: Section): SectionDraft {
  const { heading, verbatim, covers } = section;
  const alsoUses = byPassage(usedBy(section));
  for (const { passage } of covers) alsoUses.delete(passage);
  return {
    heading,
    blocks: withLabels(section),
    verbatim,
    covers,
    alsoUses: [...alsoUses.values()],
  };
}
