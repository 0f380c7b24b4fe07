export const verifyMessages = {
  'mostly-unverified': 'Most of what the model wrote failed verification: {fault}.',
  'fault-no-citation': 'it did not cite the passages by their ids',
  'fault-remark': 'it refused, or wrote remarks in place of the page',
  'fault-language': 'it wrote in another language than the notes',
  'fault-unrelated': 'it wrote about something other than the notes',
  'fault-meaning': 'it changed the meaning of the notes',
  'fault-task': 'it confused open and done tasks',
  'fault-repeated': 'it repeated itself',
  'fault-left-out': 'it left out most of the notes, or their numbers, links and code',
  'fault-added': 'it added what the notes do not have ({reason})',
  'not-asked-again':
    '{cause} The same request is not paid for again for a day, unless you retry or change the model.',
  'double-check-failed':
    'The double check failed, so {count:# statement|# statements} had only the checks by code: {cause}',
  'double-check-needs-model': 'The double check needs a model, and none is set.',

  // Why a statement was dropped, by the code that a report has for it.
  'dropped: no citation': 'no citation',
  'dropped: unsourced number': 'unsourced number',
  'dropped: unsourced date': 'unsourced date',
  'dropped: unsourced url': 'unsourced url',
  'dropped: unsourced link': 'unsourced link',
  'dropped: unsourced code': 'unsourced code',
  'dropped: unsourced markup': 'unsourced markup',
  'dropped: unsourced unit': 'unsourced unit',
  'dropped: unsourced name': 'unsourced name',
  'dropped: changed task': 'changed task',
  'dropped: changed meaning': 'changed meaning',
  'dropped: wrong language': 'wrong language',
  'dropped: unrelated to its notes': 'unrelated to its notes',
  'dropped: remark': 'remark',
  'dropped: repeated': 'repeated',
} as const;
