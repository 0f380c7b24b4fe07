export const build = {
  'newer-format': ({ path }: { path: string }) =>
    `${path} was written by a newer Room Wiki. Update Room Wiki to go on.`,
};
