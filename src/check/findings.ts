const BUILD = 'Build the wiki.';
const RESTORE = 'Put it back, or delete the page and build, or delete it from the note as well.';

/** Each kind of finding, with what to do about it. A `problem` fails the check. */
const KINDS = {
  uncovered: ['problem', BUILD],
  stale: ['problem', BUILD],
  'missing-source': ['problem', 'Restore the notes, or build to take their text off the page.'],
  'opted-out': ['problem', 'Build the wiki, which takes their text off the page.'],
  'lost-text': ['problem', RESTORE],
  'lost-exhibit': ['problem', RESTORE],
  'lost-fact': ['problem', RESTORE],
  'dead-link': ['problem', 'Build the wiki. If a link stays dead, correct or remove it.'],
  collision: ['problem', 'Compare the two versions, keep what is right, and delete the callout.'],
  'damaged-state': [
    'problem',
    'Restore its last line, or save your own words, delete it and build.',
  ],
  duplicate: ['problem', 'Move any words of your own to the original, and delete this copy.'],
  'dead-link-in-note': ['remark', 'Correct the links in the notes, or create what they lead to.'],
  listed: ['remark', 'Build with a model, or split the room into folders.'],
  unreadable: ['remark', 'Make it readable, and check again.'],
} as const;

export type FindingKind = keyof typeof KINDS;

export interface Finding {
  kind: FindingKind;
  severity: 'problem' | 'remark';
  /** The page's path. Unset where the trouble is that there is no page. */
  page?: string;
  /** Paths of the notes that caused it. */
  notes: string[];
  message: string;
  advice: string;
}

export function finding(
  kind: FindingKind,
  page: string | undefined,
  notes: string[],
  message: string,
): Finding {
  const [severity, advice] = KINDS[kind];
  return { kind, severity, page, notes: [...new Set(notes)].sort(), message, advice };
}

const EXAMPLES = 3;
const EXAMPLE_LENGTH = 60;

/** The first few of these, quoted, for a message. */
export function examples(texts: string[]): string {
  const distinct = [...new Set(texts)];
  const shown = distinct.slice(0, EXAMPLES).map((text) => {
    const line = [...text.replace(/\s+/g, ' ').trim()];
    return `“${line.slice(0, EXAMPLE_LENGTH).join('')}${line.length > EXAMPLE_LENGTH ? '…' : ''}”`;
  });
  const more = distinct.length - shown.length;
  return shown.join(', ') + (more > 0 ? ` and ${more} more` : '');
}
