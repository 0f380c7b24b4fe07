import { formatNumber, plural } from '../../index';

export const reviewStrings = {
  command: 'Review changes',
  title: 'Review changes',
  heading: 'To review',
  open: 'Review',
  openPage: (path: string) => `Review ${path}`,
  none: 'No change waits for review.',
  statusBar: (pages: number) => `Wiki: ${plural(pages, 'page')} to review`,
  position: (number: number, all: number) => `${formatNumber(number)} of ${formatNumber(all)}`,
  previous: 'Previous page',
  next: 'Skip this page',
  notes: (notes: string) => `Changed by: ${notes}`,
  decided: { accept: 'Accepted', reject: 'Rejected' },
  accept: 'Accept',
  reject: 'Reject',
  acceptAll: (pages: number) => `Accept all ${formatNumber(pages)}`,
  acceptRest: 'Accept the rest',
  hint: 'If you reject it, its new passages stay in the merged page, and it is not paid for again.',
};
