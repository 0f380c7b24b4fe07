const SAVE_AS_UTF8 = 'Open it in a text editor, and save it as UTF-8.';

export const sourcesMessages = {
  'too-many-notes': ({ count, limit }: { count: number; limit: number }) =>
    `The vault holds ${count} notes, and Room Wiki reads at most ${limit}. Add some folders to the exclusions in the settings.`,
  'cannot-decode': ({ path }: { path: string }) => `${path} is not UTF-8 text. ${SAVE_AS_UTF8}`,

  // Why a file is skipped. Each follows the file's path.
  'skipped-not-utf8': () => `it is not UTF-8 text. ${SAVE_AS_UTF8}`,
  'skipped-unreadable': ({ cause }: { cause: string }) => cause,
  'skipped-folder': () => 'the folder cannot be listed',
  'skipped-too-large': ({ megabytes }: { megabytes: number }) => `larger than ${megabytes} MB`,
  'skipped-in-wiki-folder': () => 'in the wiki folder, but not written by Room Wiki',
  'skipped-drawing': () => 'an Excalidraw drawing',
  'skipped-binary': () => 'not text',
  'skipped-template-folder': () => 'in a template folder',
  'skipped-placeholders': () => 'holds placeholders to fill in',
  'skipped-blank': () => 'no text',
  'skipped-no-passages': () => 'it has no text',
};
