export const amountMessages = {
  'list-comma': ', ',
  'list-and-more': '{shown} and {count} more',
  quoted: '“{text}”',
  'two-sentences': '{first} {second}',
  seconds: '{count} s',
  minutes: '{count} min',
  hours: '{count} h',
  'count-notes': '{count:# note|# notes}',
  'count-rooms': '{count:# room|# rooms}',
  'count-requests': '{count:# request|# requests}',
  'count-tokens': '{count:# token|# tokens}',
} as const;
