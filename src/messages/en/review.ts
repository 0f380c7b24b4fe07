export const reviewMessages = {
  'review-none': 'No change waits for review.',
  'review-notes': 'Changed by: {paths}',
  'review-waits':
    '{count:# page waits|# pages wait} for your review. Until then, {count:its|their} new passages are in the merged {count:page|pages}.',
  'review-skipped': 'Review is off, so the waiting changes to {count:# page|# pages} were written.',
  'review-outdated':
    'Your decision on {count:# page|# pages} was not carried out, because the page or its notes have changed since it was shown. Build, and review it again.',
  'review-rejected':
    'What was rejected is not asked for again until you edit it or rebuild its room. Its passages are in the merged page.',
  'review-held':
    'What you rejected stays in the merged pages ({count:# passage|# passages}), until you edit it or rebuild its room.',
  'review-left': '{count:# page still waits|# pages still wait} for review.',
  reviewed: 'Reviewed: {accepted:# page|# pages} accepted, {rejected:#} rejected.',
  'found-rejected': 'You rejected a change to it, so it may say what its notes no longer do.',
  'fix-rejected': 'To have it written again, edit those notes or rebuild the room.',
  'fix-waiting': 'Review the change that waits for it.',
} as const;
