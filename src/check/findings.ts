import { quoted, shortList } from '../messages/amounts';
import { message, type Message, type Wordable } from '../messages/message';
import { distinct } from '../util/lists';

const MAX_EXAMPLES = 3;
const EXAMPLE_LENGTH = 60;

/** Each kind of finding, with its severity and advice. A `problem` fails the check. */
const KINDS = {
  uncovered: ['problem', 'fix-stale'],
  stale: ['problem', 'fix-stale'],
  'missing-source': ['problem', 'fix-missing-source'],
  'opted-out': ['problem', 'fix-opted-out'],
  'opted-out-unreadable': ['problem', 'fix-opted-out-unreadable'],
  'lost-text': ['problem', 'fix-loss'],
  'lost-exhibit': ['problem', 'fix-loss'],
  'lost-fact': ['problem', 'fix-loss'],
  'changed-meaning': ['problem', 'fix-changed-meaning'],
  unchecked: ['problem', 'fix-unchecked'],
  'dead-link': ['problem', 'fix-dead-link'],
  collision: ['problem', 'fix-collision'],
  'damaged-state': ['problem', 'fix-damaged-state'],
  duplicate: ['problem', 'fix-duplicate'],
  'dead-link-in-note': ['remark', 'fix-dead-link-in-note'],
  rejected: ['remark', 'fix-rejected'],
  corrected: ['remark', 'fix-corrected'],
  overturned: ['remark', 'fix-overturned'],
  listed: ['remark', 'fix-listed'],
  unreadable: ['remark', 'fix-unreadable'],
} as const;

export type FindingKind = keyof typeof KINDS;

export interface Finding {
  kind: FindingKind;
  severity: 'problem' | 'remark';
  /** The page's path. Unset where the trouble is that there is no page. */
  page?: string;
  /** Paths of the notes that caused it. */
  notes: string[];
  message: Message;
  advice: Message;
}

/** The first few texts, shortened and in quotation marks. */
export function examples(texts: string[]): Wordable {
  const shortened = distinct(texts).map((text) => {
    const line = [...text.replace(/\s+/g, ' ').trim()];
    return line.slice(0, EXAMPLE_LENGTH).join('') + (line.length > EXAMPLE_LENGTH ? '…' : '');
  });
  return shortList(quoted(shortened), MAX_EXAMPLES);
}

export function finding(
  kind: FindingKind,
  page: string | undefined,
  paths: string[],
  what: Message,
): Finding {
  const [severity, advice] = KINDS[kind];
  const notes = distinct(paths).sort();
  return { kind, severity, page, notes, message: what, advice: message(advice) };
}
