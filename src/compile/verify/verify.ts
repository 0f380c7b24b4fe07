import type { Clock } from '../../host';
import type { Settings } from '../../settings';
import type { Source } from '../../sources/note';
import { mapInSlices } from '../../util/scheduler';
import type { Draft } from '../../wiki/render/draft';
import { assembleDrafts } from '../layout/drafts';
import { claimChecker, type ClaimOptions, type Dropped, type Verdict } from './checks';
import { readClaims, type ReplyPart } from './claims';
import { evidenceOf } from './evidence';
import { checkHeadings } from './headings';
import { parseReply } from './reply';
import { selectContent } from './select';

export interface VerifiedReply {
  /** For each part of the request, its sections in order. */
  drafts: Draft[][];
  dropped: Dropped[];
}

export interface VerifyOptions {
  settings: Settings;
  clock: Clock;
  /** The other names of the subject with this title. */
  aliasesOf?: (title: string) => string[];
}

/** Keeps of a reply only what its cited notes bear out. Any text at all is a valid input. */
export function verifyReply(
  reply: string,
  ids: Map<string, Source>[],
  options: ClaimOptions,
): VerifiedReply {
  const parts = parseReply(reply, ids).map(readClaims);
  const verdicts = parts.flatMap((part) => part.claims.map(claimChecker(part, options)));
  return applyVerdicts(parts, verdicts);
}

/** The same in slices, since a long reply would stall the interface. `titles` are of its parts. */
export async function verifyInSlices(
  text: string,
  ids: Map<string, Source>[],
  titles: string[],
  { settings: { language }, clock, aliasesOf }: VerifyOptions,
) {
  const parts = await mapInSlices(parseReply(text, ids), clock, readClaims);
  const byPart: Verdict[][] = [];
  for (const [index, part] of parts.entries()) {
    const title = titles[index] ?? '';
    const subject = () => [title, ...(aliasesOf?.(title) ?? [])];
    const check = claimChecker(part, { language, subject });
    byPart.push(
      await mapInSlices(part.claims, clock, (claim) => ({ page: title, ...check(claim) })),
    );
  }
  const verdicts = byPart.flat();
  return { text, parts, verdicts, ...applyVerdicts(parts, verdicts) };
}

/** Drafts the claims that passed. Headings are checked last, against what is left under them. */
export function applyVerdicts(parts: ReplyPart[], verdicts: Verdict[]): VerifiedReply {
  const byClaim = new Map(verdicts.map((verdict) => [verdict.claim, verdict]));
  const results = parts.map((part) => {
    const evidence = evidenceOf(part.sources);
    const selected = selectContent(part, byClaim, evidence);
    const { drafts, dropped } = checkHeadings(assembleDrafts(selected.content), evidence);
    return { drafts, dropped: [...selected.dropped, ...dropped] };
  });
  return {
    drafts: results.map(({ drafts }) => drafts),
    dropped: results.flatMap(({ dropped }) => dropped),
  };
}
