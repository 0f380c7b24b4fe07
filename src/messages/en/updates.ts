export const updateMessages = {
  'rooms-fell-back': '{cause} {rooms} fell back to {count:a merged page|merged pages}.',
  'update-failed': 'The automatic update failed, and will be tried again. {cause}',
  'daily-cap-reached':
    'Automatic updates have reached their limit of {requests:# request|# requests} a day. The rest follows tomorrow, or with a build that you start.',
} as const;
