import type { Host } from '../../host';
import { costOf, priceOf } from '../../llm/prices';
import { estimateTokens } from '../../llm/tokens';
import { findFrontMatter } from '../../markdown/front-matter';
import type { Settings } from '../../settings';
import { type Kind, KINDS } from '../../sources/kinds';
import { sum } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { PICTURE_SIZE } from '../pictures';
import { openVault } from '../read/snapshot';

/** Text goes out to be planned and again to be written, and most of it comes back. */
const [INPUT_SHARE, OUTPUT_SHARE] = [1.6, 0.8];

/** What the vault holds of one kind, for a user who has yet to choose. */
export interface KindOffer {
  kind: Kind;
  count: number;
  /** The length of its text. Undefined unless it was measured. */
  tokens?: number;
}

/** Counting is quick. To `measure`, every file is extracted, on this device. */
export async function kindOffers(
  host: Host,
  settings: Settings,
  measure: boolean,
): Promise<KindOffer[]> {
  const read = measure ? KINDS.filter((kind) => kind !== 'images') : [];
  const { vault } = await openVault(host, { ...settings, read });
  const readable = await vault.readable();
  const texts = new Map(vault.notes.map((file) => [file.path, file.text]));
  return mapInSlices(KINDS, host.clock, async (kind) => {
    const paths = new Set(readable.flatMap((each) => (each.kind === kind ? each.path : [])));
    if (!measure) return { kind, count: paths.size };
    const sizes = await mapInSlices(paths, host.clock, (path) => {
      if (kind === 'images') return PICTURE_SIZE.output;
      const text = texts.get(path) ?? '';
      return estimateTokens(kind === 'properties' ? (findFrontMatter(text)?.block ?? '') : text);
    });
    return { kind, count: paths.size, tokens: sum(sizes, (size) => size) };
  });
}

/** Roughly what a kind adds to the first build, in US dollars. Undefined if the price is unknown. */
export function costOfKind(
  { kind, count, tokens }: KindOffer,
  settings: Settings,
): number | undefined {
  const price = settings.model ? priceOf(settings) : undefined;
  if (!price || tokens === undefined) return undefined;
  const pictures = kind === 'images' ? count : 0;
  return costOf(price, {
    inputTokens: tokens * INPUT_SHARE + pictures * PICTURE_SIZE.input,
    outputTokens: tokens * OUTPUT_SHARE + pictures * PICTURE_SIZE.output,
  });
}
