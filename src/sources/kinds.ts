import { noteName } from '../util/strings';

/** What a wiki can be told to read, besides the text of Markdown notes. */
export const KINDS = ['properties', 'pdf', 'canvas', 'text', 'images'] as const;
export type Kind = (typeof KINDS)[number];

const BY_EXTENSION: [RegExp, Kind | 'markdown'][] = [
  [/\.md$/i, 'markdown'],
  [/\.pdf$/i, 'pdf'],
  [/\.canvas$/i, 'canvas'],
  [/\.(?:txt|markdown|mdx|html?)$/i, 'text'],
  // Those that the providers take.
  [/\.(?:png|jpe?g|gif|webp)$/i, 'images'],
];

/** Undefined for a file that is never read. */
export function kindOf(path: string): Kind | 'markdown' | undefined {
  return BY_EXTENSION.find(([extension]) => extension.test(path))?.[1];
}

/** The name of a file that is read, without its extension. */
export function fileTitle(path: string): string {
  const name = noteName(path);
  return (kindOf(path) ?? 'markdown') === 'markdown' ? name : name.replace(/\.\w+$/, '');
}
