type Path = { path: string };

export const askMessages = {
  'question-empty': () => 'The question is empty.',
  'question-cancelled': () => 'The question was cancelled.',
  'question-over-cap': () => 'The question would pass the spending cap.',
  'question-too-long': () => "No passage fits the model's context window beside the question.",
  'not-in-notes': () => 'The notes do not answer this.',
  'answer-unsourced': () => 'The model replied, but the notes bear out nothing that it said.',
  'answer-shortened': ({ dropped }: { dropped: number }) =>
    `Left out ${dropped} ${dropped === 1 ? 'statement' : 'statements'} that the notes do not bear out.`,
  'no-answer-to-save': () => 'There is no answer to save.',
  'answer-source-gone': ({ path }: Path) =>
    `The answer cites ${path}, which has been moved, deleted or opted out since. Ask again.`,
  'answer-name-taken': ({ path }: Path) =>
    `Another file has just taken the name ${path}. Save again.`,
};
