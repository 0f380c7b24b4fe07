import { introductionOf, positionOf } from '../../sources/neighbours';
import { isExhibit, type Passage, type Source } from '../../sources/note';
import { append } from '../../util/lists';
import {
  type Block,
  byPassage,
  citesOf,
  type Draft,
  type SectionDraft,
} from '../../wiki/render/draft';
import { coverageOf } from '../verify/coverage';
import { folded } from '../verify/evidence';
import { headingFor } from '../verify/headings';
import { Homes } from './homes';
import { feedersOf, Load, split } from './split';

/** A section while it is being filled. What it has no space for goes into its `overflow`. */
interface Section extends Draft {
  verbatim: Source[];
  covers: Source[];
  load: Load;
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
  const merged = mergeByHeading(drafts);
  const strays = placeExhibits(merged, wanted);
  const sectionOf = (draft: Draft): Section => {
    const load = new Load(maxNotes).add([
      ...draft.blocks.flatMap(feedersOf),
      ...(draft.factSources ?? []),
    ]);
    return { ...draft, verbatim: [], covers: [], load, overflow: [] };
  };
  const sections = merged.flatMap((draft) => split(draft, maxNotes)).map(sectionOf);

  const coverers = coverageOf(sections);
  const placedIn = new Map<Passage, Section>();
  const introduces = new Map<Passage | undefined, Section>();
  for (const section of sections) {
    for (const source of section.blocks.flatMap((block) =>
      block.kind === 'exhibit' ? block.sources : [],
    )) {
      placedIn.set(source.passage, section);
      introduces.set(introductionOf(source), section);
    }
  }

  const homes = new Homes(sections);
  const adopted = new Map<string, Section>();
  const homeOf = (source: Source): Section => {
    const { path } = source.note;
    const near = homes.near(source)?.section;
    if (near) return near;
    let home = adopted.get(path) ?? homes.like(source);
    if (!home) sections.push((home = sectionOf({ heading: headingFor(source.note), blocks: [] })));
    adopted.set(path, home);
    return home;
  };
  const spaceIn = (home: Section, source: Source): Section => {
    let section = home.overflow.at(-1) ?? home;
    if (home.load.fits([source])) section = home;
    if (!section.load.fits([source])) {
      home.overflow.push(
        (section = sectionOf({ heading: home.heading, factSources: home.factSources, blocks: [] })),
      );
    }
    section.load.add([source]);
    return section;
  };

  for (const source of wanted.values()) {
    const { passage } = source;
    const placed = placedIn.get(passage);
    const covering = placed ? [placed] : isExhibit(passage) ? [] : coverers(passage);
    for (const section of covering) section.covers.push(source);
    if (covering.length > 0) continue;

    const section = introduces.get(passage) ?? spaceIn(homeOf(source), source);
    section.covers.push(source);
    if (strays.has(passage)) section.blocks.push({ kind: 'exhibit', sources: [source] });
    else section.verbatim.push(source);
  }
  return sections
    .flatMap((section) => [section, ...section.overflow])
    .filter(({ blocks, verbatim }) => blocks.length + verbatim.length > 0)
    .map(finished);
}

/** Joins drafts of one name. The lead comes first. */
function mergeByHeading(drafts: Draft[]): Draft[] {
  const byHeading = new Map<string, Draft>([['', { heading: '', blocks: [] }]]);
  for (const { heading, blocks, factSources = [] } of drafts) {
    const earlier = byHeading.get(folded(heading)) ?? { heading, blocks: [] };
    // Text that is appended must not land under an earlier draft's subheading.
    const [head, tail] = atSubheading(earlier.blocks);
    const [ownHead, ownTail] = atSubheading(blocks);
    byHeading.set(folded(heading), {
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
 * Leaves each required exhibit in one place, and no other exhibit. A forgotten one goes next to
 * the text from its note. Returns those whose note has no text on the page.
 */
function placeExhibits(drafts: Draft[], wanted: Map<Passage, Source>): Set<Passage> {
  const forgotten = new Map([...wanted].filter(([passage]) => isExhibit(passage)));
  const byText = new Map<string, Source[]>();
  for (const draft of drafts) {
    const blocks: Block[] = [];
    for (const block of draft.blocks) {
      const sources =
        block.kind === 'exhibit'
          ? block.sources.filter(({ passage }) => forgotten.delete(passage))
          : [];
      const text = sources[0]?.passage.text;
      const last = blocks.at(-1);
      if (block.kind !== 'exhibit') blocks.push(block);
      else if (last?.kind === 'exhibit' && last.sources[0]?.passage.text === text)
        last.sources.push(...sources);
      else if (text !== undefined) {
        blocks.push({ kind: 'exhibit', sources });
        if (!byText.has(text)) byText.set(text, sources);
      }
    }
    draft.blocks = blocks;
  }

  const homes = new Homes(drafts);
  const before = new Map<Block, Block[]>();
  const after = new Map<Block, Block[]>();
  const strays = new Set<Passage>();
  for (const source of forgotten.values()) {
    const twins = byText.get(source.passage.text);
    const place = homes.near(source);
    if (twins) {
      twins.push(source);
    } else if (place) {
      const side = place.position > positionOf(source) ? before : after;
      const sources = [source];
      append(side, place.block, { kind: 'exhibit', sources });
      byText.set(source.passage.text, sources);
    } else {
      strays.add(source.passage);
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
  return strays;
}

function finished({ heading, blocks, verbatim, covers, factSources = [] }: Section): SectionDraft {
  const alsoUses = byPassage([...blocks.flatMap(feedersOf), ...factSources]);
  for (const { passage } of covers) alsoUses.delete(passage);
  return { heading, blocks, verbatim, covers, alsoUses: [...alsoUses.values()] };
}
