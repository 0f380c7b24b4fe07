// A page's state stands in comments: a line below each section, and a last line for the page.

import * as z from 'zod/mini';
import { hash } from '../../util/hash';
import { applyEdits, type Edit, matchesOf, type Range } from '../../util/strings';
import { packFields, pageFields, unpackFields } from './fields';
import { readFormat1 } from './format-1';
import { languageShownIn } from './language';
import { type FindPath, notePaths, pathFinder } from './note-paths';
import { codeRanges } from './pieces';
import { identityIn, pageId } from './properties';
import {
  isIntactLine,
  joinRecords,
  readSectionLine,
  type SectionLine,
  versionsOf,
} from './section-line';
import type { PageState } from './state';

const FORMAT_VERSION = 2;
const CHECKSUM_LENGTH = 4;

const PACKED = '[\\w.,:;/+=!(){}-]';

/** A line of state. A formatter may have wrapped the page's own at its spaces. */
export const STATE_LINE = /%%\s+room-wiki\s+(\d+)\s+(\S+)\s+(\S+)\s+%%|%%wiki:[^\s%]*%%/;
/** The same, or what is left of one: a line that starts or ends like it, or a word that starts so. */
const STATE_OR_REMAINS = new RegExp(
  `(?:${STATE_LINE.source}|^%% room-wiki .*|%*(?:wiki:\\w*;|i?k?i:\\w{3};\\w{18})${PACKED}*%*|^%%wiki:.*|^\\w*;${PACKED}*%%)[ \\t]*(?:\\r?\\n){0,2}`,
  'gm',
);
/** What git leaves of a conflict. With `diff3`, the third group is the text before either change. */
const CONFLICT =
  /^<{7}(?: .*)?\r?\n([^]*?)(^\|{7}(?: .*)?\r?\n[^]*?)?^={7}\r?\n([^]*?)^>{7}(?: .*)?\r?\n/gm;

const pageLine = z.extend(pageFields, { count: z.number() });

/** What a page's comments say. */
export interface StoredState {
  state: PageState;
  /** Set for a page of the first release, whose pieces are hashed otherwise. */
  isFormat1?: boolean;
  /** Set if they were merged, altered or lost. `state` is then not to be trusted. */
  damage?: Damage;
}

export interface Damage {
  /** Whether any section's line was altered. */
  isAltered: boolean;
  /** How many fewer of them there are than the page's own line says. Unset if that is lost too. */
  missing?: number;
  /** Whether it shows two devices' versions. */
  isMerged: boolean;
}

/** The page's last line. The first release reads only its version, and then refuses the page. */
export function printPageLine(state: PageState): string {
  const payload = packFields(pageLine, { ...state, count: state.sections.length }).join(';');
  return `%% room-wiki ${FORMAT_VERSION} ${hash(payload, CHECKSUM_LENGTH)} ${payload} %%`;
}

/** A page is `unknown` if neither its state nor its properties say what it is. */
export function readState(
  { path, text }: { path: string; text: string },
  inVault?: FindPath,
): StoredState | 'unknown' | 'newer' {
  const { sectionLines, pageLines } = findState(text);
  const [id, pathOf] = [pageId(text), notePaths(text, inVault)];
  const lines = sectionLines.map((line) => readSectionLine(line, id, pathOf));
  // A later format need not have this one's fields, so only the number is read.
  const version = /^%%\s+room-wiki\s+(\d+)\s/.exec(pageLines.at(-1)?.[0] ?? '')?.[1];
  if (Number(version) > FORMAT_VERSION) return 'newer';
  const hasMarkers = text.includes('<<<<<<<') && conflictsIn(text).length > 0;
  const isMerged = hasMarkers || pageLines.length > 1 || versionsOf(lines).length < lines.length;

  const own = withAllChoices(pageLines.flatMap((line) => readPageLine(line) ?? []));
  const old = pageLines
    .flatMap(([, n, sum = '', payload = '']) => (n === '1' && readFormat1(sum, payload)) || [])
    .at(-1);
  const isAltered = lines.some((line) => !line.isIntact);
  if (old && !own && lines.length === 0) {
    return { state: old, isFormat1: true, damage: isMerged ? { isAltered, isMerged } : undefined };
  }
  const named = own ?? old ?? identityIn(text, path);
  // An altered line may still know what the properties do not say.
  const hint = own ? undefined : unpackFields(pageFields, pageLines.at(-1)?.[3]?.split(';') ?? []);
  const identity = own ?? (named && { language: languageShownIn(text), ...hint, ...named });
  if (!identity) return 'unknown';
  const { count, ...fields } = { count: undefined, ...identity };
  const sections = lines.map((line) => line.record);
  const state = { ...fields, sections, notes: joinRecords(lines.flatMap((line) => line.notes)) };
  const missing = count === undefined ? undefined : count - lines.length;
  const isSound = missing === 0 && !isMerged && !isAltered;
  return { state, damage: isSound ? undefined : { isAltered, missing, isMerged } };
}

/** Each section's line by itself. In `state`, what they say of the notes is joined. */
export function sectionLinesOf({ text, state }: { text: string; state: PageState }): SectionLine[] {
  const pathOf = notePaths(
    text,
    pathFinder(() => state.notes.map(({ path }) => path)),
  );
  const id = pageId(text);
  return findState(text).sectionLines.map((line) => readSectionLine(line, id, pathOf));
}

/** The last of several devices' lines, with what the owner chose on any of them. */
function withAllChoices(lines: z.infer<typeof pageLine>[]) {
  const last = lines.at(-1);
  if (!last || lines.length === 1) return last;
  const all = (name: 'replaces' | 'movedTo') => {
    const values = [...new Set(lines.flatMap((line) => line[name] ?? []))];
    return values.length > 0 ? values : undefined;
  };
  const isKept = lines.some((line) => line.isKept) || undefined;
  return { ...last, isKept, replaces: all('replaces'), movedTo: all('movedTo') };
}

function readPageLine([, version, checksum, payload = '']: RegExpExecArray) {
  const isIntact =
    Number(version) === FORMAT_VERSION && checksum === hash(payload, CHECKSUM_LENGTH);
  return isIntact ? unpackFields(pageLine, payload.split(';')) : undefined;
}

/** The page without its state. */
export function withoutState(page: string): string {
  return applyEdits(page, findState(page).removals);
}

/** Where the state stands, without the line breaks after it. */
export function stateRanges(page: string): Range[] {
  return findState(page).removals.map(({ from, to }) => ({
    from,
    to: from + page.slice(from, to).trimEnd().length,
  }));
}

/** The page with both sides of each conflict, one after the other. */
export function withoutConflictMarkers(page: string): string {
  const edits = conflictsIn(page).map(({ 0: whole, 1: ours = '', 3: theirs = '', index }) => ({
    from: index,
    to: index + whole.length,
    text: ours + theirs,
  }));
  return applyEdits(page, edits);
}

function conflictsIn(page: string): RegExpExecArray[] {
  const isInCode = codeTest(page);
  return matchesOf(CONFLICT, page).filter(({ index }) => !isInCode(index));
}

/**
 * A line in copied code is just text, unless it is provably this page's, or the page's last. So is
 * anything within a line, unless lines are missing or it runs into a heading, as after a merge by
 * characters.
 */
function findState(page: string) {
  const id = pageId(page);
  const isInCode = codeTest(page);
  const found = matchesOf(STATE_OR_REMAINS, page).map((match) => {
    const isOfPage = /^%%\s/.test(match[0]);
    const isIntact = !isOfPage && isIntactLine(match[0], id);
    return { match, isOfPage, isIntact, startsLine: page[match.index - 1] === '\n' };
  });
  const last = found.findLast(({ isOfPage, startsLine }) => isOfPage && startsLine);
  const count = last && (last.match[1] === '1' ? 0 : readPageLine(last.match)?.count);
  const isComplete = count === found.filter(({ isIntact }) => isIntact).length;
  const runsIntoHeading = ({ 0: text, index }: RegExpExecArray) =>
    !text.endsWith('\n') && page.startsWith('## ', index + text.length);
  const ours = found.filter(
    (each) =>
      each.isIntact ||
      (each === last && each === found.at(-1)) ||
      ((each.startsLine || !isComplete || runsIntoHeading(each.match)) &&
        !isInCode(each.match.index)),
  );
  return {
    sectionLines: ours.filter(({ isOfPage }) => !isOfPage).map(({ match }) => match[0]),
    pageLines: ours.filter(({ isOfPage }) => isOfPage).map(({ match }) => match),
    removals: ours.map(({ match: { 0: text, index }, startsLine }): Edit => ({
      from: index,
      to: index + text.length,
      text: startsLine ? '' : '\n\n',
    })),
  };
}

function codeTest(page: string): (position: number) => boolean {
  let ranges: Range[] | undefined;
  return (position) =>
    (ranges ??= codeRanges(page)).some(({ from, to }) => from < position && position < to);
}
