type Texts = { texts: string[] };

const MAX_EXAMPLES = 3;
const EXAMPLE_LENGTH = 60;

export const checkMessages = {
  'found-uncovered': ({ room }: { room: string }) =>
    `No page covers these notes of ${room} in full.`,
  'found-changed': () => 'These notes have changed or moved since it was written.',
  'found-outdated': () => 'It lags behind its notes, the files that they link to, or the settings.',
  'found-missing-source': () => 'It cites notes that are gone.',
  'found-opted-out': () => 'It has text from notes that are opted out.',
  'found-uncited': () => 'The page no longer cites this note.',
  'found-lost-text': (lost: Texts) => `Text of this note is no longer on the page: ${quote(lost)}.`,
  'found-lost-exhibit': (lost: Texts) =>
    `Code, a table, math or an embed of this note is missing or altered: ${quote(lost)}.`,
  'found-lost-fact': (lost: Texts) => `Hard facts of this note are missing: ${quote(lost)}.`,
  'found-corrected': (lost: Texts) =>
    `You replaced values that this note still has: ${quote(lost)}.`,
  'found-overturned': (lost: Texts) =>
    `You deleted what this note says and a later one changes: ${quote(lost)}.`,
  'found-changed-meaning': ({ text }: { text: string }) =>
    `The double check finds that this differs from its notes: “${text}”`,
  'found-dead-link': (links: Texts) => `Links lead nowhere: ${quote(links)}.`,
  'found-dead-link-in-note': (links: Texts) =>
    `Links from the notes lead nowhere: ${quote(links)}.`,
  'found-collision': ({ heading }: { heading?: string }) =>
    `Your edit and the notes collide ${heading ? `under “${heading}”` : 'at the top'}.`,
  'found-damaged-state': () => 'Its hidden state is missing or altered.',
  'found-merged': () => 'It holds two devices’ versions or conflict markers from a merge.',
  'found-set-aside': () => 'Text that may be outdated or yours stands under “To compare”.',
  'found-duplicate': ({ original }: { original: string }) =>
    `It is a copy of ${original}, and is never updated.`,
  'found-listed': () => 'The page has reached its greatest size, so these notes are only linked.',
  'found-unreadable': ({ detail }: { detail: string }) => `Not checked: ${detail}`,

  'fix-stale': () => 'Build the wiki.',
  'fix-missing-source': () => 'Restore the notes, or build to take their text off the page.',
  'fix-opted-out': () => 'Build the wiki, which takes their text off the page.',
  'fix-loss': () =>
    'Put it back, or delete the page and build, or delete it from the note as well.',
  'fix-corrected': () => 'Your values stay. If the note is wrong, correct it there too.',
  'fix-overturned': () => 'Nothing need be done. The note keeps the earlier value.',
  'fix-changed-meaning': () =>
    'Compare it with the notes. If it is wrong, correct it, or rebuild the room with the double check.',
  'fix-unchecked': () => 'Check again once the model answers.',
  'fix-dead-link': () => 'Build the wiki. If a link stays dead, correct or remove it.',
  'fix-dead-link-in-note': () => 'Correct the links in the notes, or create what they lead to.',
  'fix-collision': () => 'Compare the two versions, keep what is right, and delete the callout.',
  'fix-damaged-state': () =>
    'Build the wiki, which repairs it. If it stays damaged, save your own words and delete it.',
  'fix-duplicate': () => 'Move any words of your own to the original, and delete this copy.',
  'fix-listed': () => 'Build with a model, or split the room into folders.',
  'fix-unreadable': () => 'Make it readable, and check again.',
};

/** The first few texts, shortened and in quotation marks. */
function quote({ texts }: Texts): string {
  const distinct = [...new Set(texts)];
  const shown = distinct.slice(0, MAX_EXAMPLES).map((text) => {
    const line = [...text.replace(/\s+/g, ' ').trim()];
    return `“${line.slice(0, EXAMPLE_LENGTH).join('')}${line.length > EXAMPLE_LENGTH ? '…' : ''}”`;
  });
  const more = distinct.length - shown.length;
  return shown.join(', ') + (more > 0 ? ` and ${more} more` : '');
}
