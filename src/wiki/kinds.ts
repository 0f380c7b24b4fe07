/** What a kind of page holds, and what builds do for it. */
export type Trait =
  /** A model writes it from the notes. It has a lead, links to other pages, and can go stale. */
  | 'isWritten'
  /** It holds passages as they are, until a written page covers them. */
  | 'copiesNotes'
  /** It is where passages are kept, and follows their notes' edits. */
  | 'coversNotes'
  /** It has text from notes, so it follows their renames and loses that text when they go. */
  | 'citesNotes'
  /** It lists other pages, and records them so that a deleted one can be restored. */
  | 'listsPages'
  /** It describes the vault as it is now, so its links must lead somewhere. */
  | 'isChecked'
  /** A build can make it again, so it may be removed unless the user has edited it. */
  | 'isRebuildable';

const TRAITS = {
  topic: ['isWritten', 'coversNotes', 'citesNotes', 'isChecked', 'isRebuildable'],
  merged: ['copiesNotes', 'coversNotes', 'citesNotes', 'isChecked', 'isRebuildable'],
  overview: ['listsPages', 'isChecked', 'isRebuildable'],
  index: ['listsPages', 'isChecked', 'isRebuildable'],
  redirect: ['isRebuildable'],
  log: ['isRebuildable'],
  answer: ['citesNotes', 'isChecked'],
} satisfies Record<string, Trait[]>;

export type PageKind = keyof typeof TRAITS;

export const PAGE_KINDS = Object.keys(TRAITS) as PageKind[];

export function hasTrait({ kind }: { kind: PageKind }, trait: Trait): boolean {
  return TRAITS[kind].some((own) => own === trait);
}
