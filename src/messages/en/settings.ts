export const settingsMessages = {
  'unknown-setting': ({ name }: { name: string }) => `There is no setting named ${name}.`,
  'invalid-setting': ({ name, message }: { name: string; message: string }) =>
    `The setting ${name} ${message}.`,
};
