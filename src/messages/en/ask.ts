import { dollars, plural } from '../amounts';

type Path = { path: string };

export const askMessages = {
  'question-empty': () => 'The question is empty.',
  'question-cancelled': () => 'The question was cancelled.',
  'question-over-cap': () => 'The question would pass the spending cap.',
  'question-too-long': () => "No passage fits the model's context window beside the question.",
  'not-in-notes': () => 'The notes do not answer this.',
  'answer-unsourced': () => 'The model replied, but the notes bear out nothing that it said.',
  'answer-partial': ({
    dropped,
    unread,
    matched,
  }: Record<'dropped' | 'unread' | 'matched', number>) =>
    [
      unread > 0 &&
        `This rests on part of what matched: ${unread} of ${plural(matched, 'note')} did not fit in full. A narrower question reads the rest.`,
      dropped > 0 && `Left out ${plural(dropped, 'statement')} that the notes do not bear out.`,
    ]
      .filter(Boolean)
      .join(' '),
  'no-vectors': ({ host }: { host: string }) =>
    `${host} did not reply with a vector for each text.`,
  'vectors-failed': ({ cause }: { cause: string }) =>
    `Search goes by words alone for now, because the embedding model failed: ${cause}`,
  'vectors-to-build': ({ requests, cost }: { requests: number; cost?: number }) =>
    `Search by meaning takes ${plural(requests, 'request')} of these, ${cost === undefined ? 'at a price that is unknown and not counted' : `for about ${dollars(cost)}`}.`,
  'not-a-day': ({ given }: { given: string }) =>
    `Today's date must be a day such as 2026-12-31, but is "${given}".`,
  'no-answer-to-save': () => 'There is no answer to save.',
  'answer-source-gone': ({ path }: Path) =>
    `The answer cites ${path}, which has been moved, deleted or opted out since. Ask again.`,
  'answer-name-taken': ({ path }: Path) =>
    `Another file has just taken the name ${path}. Save again.`,
};
