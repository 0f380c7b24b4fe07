import { plural, shortList } from '../amounts';

export const updateMessages = {
  'rooms-fell-back': ({ cause, rooms, most }: { cause: string; rooms: string[]; most: number }) =>
    rooms.length === 1
      ? `${cause} ${shortList(rooms)} fell back to a merged page.`
      : `${cause} ${shortList(rooms, most)} fell back to merged pages.`,
  'update-failed': ({ cause }: { cause: string }) =>
    `The automatic update failed, and will be tried again. ${cause}`,
  'daily-cap-reached': ({ requests }: { requests: number }) =>
    `Automatic updates have reached their limit of ${plural(requests, 'request')} a day. The rest follows tomorrow, or with a build that you start.`,
};
