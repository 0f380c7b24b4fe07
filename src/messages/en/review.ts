import { formatNumber, plural } from '../amounts';

type Count = { count: number };

export const reviewMessages = {
  'review-waits': ({ count }: Count) =>
    count === 1
      ? '1 page waits for your review. Until then, its new passages are in the merged page.'
      : `${plural(count, 'page')} wait for your review. Until then, their new passages are in the merged pages.`,
  'review-skipped': ({ count }: Count) =>
    `Review is off, so the waiting changes to ${plural(count, 'page')} were written.`,
  'review-outdated': ({ count }: Count) =>
    `Your decision on ${plural(count, 'page')} was not carried out, because the page or its notes have changed since it was shown. Build, and review it again.`,
  'review-rejected': () =>
    'What was rejected is not asked for again until you edit it or rebuild its room. Its passages are in the merged page.',
  'review-held': ({ count }: Count) =>
    `What you rejected stays in the merged pages (${plural(count, 'passage')}), until you edit it or rebuild its room.`,
  'review-left': ({ count }: Count) =>
    count === 1
      ? '1 page still waits for review.'
      : `${plural(count, 'page')} still wait for review.`,
  reviewed: ({ accepted, rejected }: { accepted: number; rejected: number }) =>
    `Reviewed: ${plural(accepted, 'page')} accepted, ${formatNumber(rejected)} rejected.`,
  'found-rejected': () => 'You rejected a change to it, so it may say what its notes no longer do.',
  'fix-rejected': () => 'To have it written again, edit those notes or rebuild the room.',
  'fix-waiting': () => 'Review the change that waits for it.',
};
