export const sourcesMessages = {
  'too-many-notes':
    'The vault holds {count} notes, and Room Wiki reads at most {limit}. Add some folders to the exclusions in the settings.',
  'cannot-decode': '{path} is not UTF-8 text. Open it in a text editor, and save it as UTF-8.',
  'pictures-refused':
    '{model} did not read {count:# picture|# pictures} ({paths}), and may not be able to see. Choose a model that can, or stop reading pictures. A rebuild tries again. {cause}',
  'pictures-failed':
    '{count:# picture|# pictures} could not be read, which the next build tries again. {cause}',
  'picture-unseen': 'The model says that it sees no picture.',

  // Why a file is skipped. Each follows the file's path.
  'skipped-not-utf8': 'it is not UTF-8 text. Open it in a text editor, and save it as UTF-8.',
  'skipped-unreadable': '{cause}',
  'skipped-folder': 'the folder cannot be listed',
  'skipped-too-large': 'larger than {megabytes} MB',
  'skipped-in-wiki-folder': 'in the wiki folder, but not written by Room Wiki',
  'skipped-drawing': 'an Excalidraw drawing',
  'skipped-binary': 'not text',
  'skipped-template-folder': 'in a template folder',
  'skipped-placeholders': 'holds placeholders to fill in',
  'skipped-tool-folder': 'in {folder}, which a program made',
  'skipped-conflict': 'a sync tool made it from {original}. Merge the two, and delete the copy.',
  'skipped-stub': 'iCloud has removed it from this device. Download it again.',
  'skipped-no-reader': 'this host cannot read such files',
  'pdf-scanned': 'it has no text layer, as with a scan. Run it through a text recogniser.',
  'pdf-partly-scanned':
    '{path} has no text on {count:page|pages} {pages}. If that is a scan, run the file through a text recogniser.',
  'pdf-encrypted': 'it is encrypted with a password. Save a copy without one.',
  'pdf-damaged': 'it is damaged, or no PDF ({cause})',
  'pdf-too-long': 'more than {pages} pages',
  'canvas-damaged': 'it is damaged: a canvas must be JSON with lists of nodes and edges',
  'picture-damaged': 'it is no PNG, JPEG, GIF or WebP picture',
  'skipped-blank': 'no text',
  'skipped-no-passages': 'it has no text',
} as const;
