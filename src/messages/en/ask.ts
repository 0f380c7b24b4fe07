export const askMessages = {
  'question-empty': 'The question is empty.',
  'question-cancelled': 'The question was cancelled.',
  'question-over-cap': 'The question would pass the spending cap.',
  'question-too-long': "No passage fits the model's context window beside the question.",
  'not-in-notes': 'The notes do not answer this.',
  'answer-unsourced': 'The model replied, but the notes bear out nothing that it said.',
  'answer-unread':
    'This rests on part of what matched: {unread} of {matched:# note|# notes} did not fit in full. A narrower question reads the rest.',
  'answer-dropped': 'Left out {count:# statement|# statements} that the notes do not bear out.',
  'no-vectors': '{host} did not reply with a vector for each text.',
  'vectors-failed':
    'Search goes by words alone for now, because the embedding model failed: {cause}',
  'vectors-to-build':
    'Search by meaning takes {requests:# request|# requests} of these, for about {cost}.',
  'vectors-unpriced':
    'Search by meaning takes {requests:# request|# requests} of these, at a price that is unknown and not counted.',
  'not-a-day': 'Today\'s date must be a day such as 2026-12-31, but is "{given}".',
  'no-answer-to-save': 'There is no answer to save.',
  'answer-source-gone':
    'The answer cites {path}, which has been moved, deleted or opted out since. Ask again.',
  'answer-name-taken': 'Another file has just taken the name {path}. Save again.',
} as const;
