/** A build's progress, its summary, and its entry in the log. */
export const reportMessages = {
  'traffic-rate-limited': 'rate-limited for {time}',
  'traffic-retrying': 'retrying',
  'traffic-waiting': 'waiting for the model',
  'traffic-since': '{activity} ({time})',

  'report-no-notes': 'There are no notes to build from.',
  'report-no-change': 'No page was changed.',
  'report-headline': '{pages}, with {requests:# request|# requests} in {seconds} s.',
  'report-created': '{count:# page|# pages} created',
  'report-updated': '{count:# page|# pages} updated',
  'report-removed': '{count:# page|# pages} removed',
  'report-cancelled':
    'Cancelled. The next build goes on from here, and does not pay for finished requests again.',
  'report-capped':
    'Stopped at the limit on spending or requests. The next build goes on from here.',
  'report-waiting':
    'A batch job is running. Merged pages stand in until a later build collects it.',
  'report-no-model':
    'No model is set, so nothing was sent, and notes without a topic page are in merged pages.',
  'report-passages': 'Passages: {tally}.',
  'report-tally': '{woven} woven in, {verbatim} verbatim, {merged} merged',
  'report-tally-dropped': '{tally}; statements dropped: {reasons}',
  'report-reason': '{count} ({reason})',
  'report-cost': 'Cost: {cost}.',
  'report-defused': 'Code that could run by itself was defused in the copies of {paths}.',

  'spent-picture': 'Pictures: {usage}.',
  'spent-plan': 'Planning: {usage}.',
  'spent-write': 'Writing: {usage}.',
  'spent-check': 'Double check: {usage}.',
  'spent-usage':
    '{requests:# request|# requests} ({retries} retried, {continuations} continued), {inputTokens} tokens in ({cachedTokens} cached), {outputTokens} out ({reasoningTokens} reasoning, {discardedTokens} discarded), {seconds} s',

  'double-check-included': 'That includes the double check: {size}.',
  'double-check-offered': 'A double check for changes of meaning would add {size}. {howTo}',
  'double-check-size': 'about {requests:# request|# requests} to {model} for {cost}',
  'double-check-unpriced': 'about {requests:# request|# requests} to {model}',

  'unread-kinds': 'Not read: {kinds}. {howTo}',
  'unread-properties': 'the properties of {count:# note|# notes}',
  'unread-pdf': '{count:# PDF|# PDFs}',
  'unread-canvas': '{count:# canvas|# canvases}',
  'unread-text': '{count:# text file|# text files}',
  'unread-images': '{count:# picture|# pictures}',

  'skips-counted': 'Skipped: {counts}.',
  'skips-count': '{count} {reason}',
  'skips-file': 'Skipped {path} ({reason}): {detail}',
  'skips-unreadable': 'unreadable',
  'skips-past-limit': 'past a limit',
  'skips-empty': 'empty',
  'skips-template': 'templates',
  'skips-drawing': 'drawings',
  'skips-binary': 'not text',
  'skips-in-wiki-folder': 'in the wiki folder',
  'skips-conflict-copy': 'conflict copy',
  'skips-not-a-note': 'made by programs',

  'log-model': 'Model: {model}.',
  'log-no-model': 'No model was set.',
  'log-columns': 'Room | Woven in | Verbatim | Merged | Statements dropped',
  'log-total': 'Total',
  'log-created': 'created from {notes}',
  'log-updated': 'updated for {notes}',
  'log-removed': 'removed, and had {notes}',
  'log-more': 'and {count} more',
  'log-other-changes': 'Other changes, such as links or lists: {pages}',
  'log-name-removed': '(name removed)',
} as const;
