import { plural } from '../amounts';

/** What a model did, by the commonest reason for which its statements were dropped. */
const FAULTS: Record<string, string> = {
  'no citation': 'it did not cite the passages by their ids',
  remark: 'it refused, or wrote remarks in place of the page',
  'wrong language': 'it wrote in another language than the notes',
  'unrelated to its notes': 'it wrote about something other than the notes',
  'changed meaning': 'it changed the meaning of the notes',
  'changed task': 'it confused open and done tasks',
  repeated: 'it repeated itself',
};

function faultOf(reason: string | undefined): string {
  if (!reason) return 'it left out most of the notes, or their numbers, links and code';
  return FAULTS[reason] ?? `it added what the notes do not have (${reason})`;
}

export const verifyMessages = {
  'mostly-unverified': ({ reason }: { reason?: string }) =>
    `Most of what the model wrote failed verification: ${faultOf(reason)}.`,
  'not-asked-again': ({ cause }: { cause: string }) =>
    `${cause} The same request is not paid for again for a day, unless you retry or change the model.`,
  'double-check-failed': ({ count, cause }: { count: number; cause: string }) =>
    `The double check failed, so ${plural(count, 'statement')} had only the checks by code: ${cause}`,
  'double-check-needs-model': () => 'The double check needs a model, and none is set.',
};
