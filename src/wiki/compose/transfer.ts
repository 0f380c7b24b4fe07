import { hash } from '../../util/hash';
import { footnotesInUse } from '../page/footnotes';
import { MARKS } from '../page/normal-form';
import type { Page } from '../page/page';
import { keysIn, type Section } from '../page/section';
import {
  fingerprintHash,
  fingerprintKeys,
  KEY_LENGTH,
  noteKeyOf,
  passageHashOf,
} from '../page/state';

/**
 * A section of `from` as it must read on `to`, hand edits included. Each page has its own keys for
 * notes, so `to` gets the records and footnotes that the section needs.
 */
export function transferSection(
  section: Section,
  from: Page,
  to: Page,
  pathNow: (path: string) => string,
): Section {
  const footnotes = footnotesInUse(section.text, from.footnotes);
  const used = new Set([...keysIn(section), ...[...footnotes.keys()].map(noteKeyOf)]);
  const keys = new Map<string, string>();
  let { stale } = section;
  for (const record of from.state.notes.filter(({ key }) => used.has(key))) {
    const known = to.state.notes.find(({ path }) => pathNow(path) === pathNow(record.path));
    const key = known?.key ?? freeKey(record.key, to);
    keys.set(record.key, key);
    if (!known) to.state.notes.push({ ...record, key });
    else if (known.hash !== record.hash) {
      // The pages saw different versions of the note, so the next build compares it again.
      known.hash = '';
      stale = true;
    }
  }

  const keyFor = (key: string) => keys.get(key) ?? key;
  const rekeyed = (ref: string) => keyFor(noteKeyOf(ref)) + passageHashOf(ref);
  for (const [id, text] of footnotes) {
    if (!to.footnotes.has(rekeyed(id))) to.footnotes.set(rekeyed(id), text);
  }
  return {
    ...section,
    stale,
    text: section.text.replace(MARKS, (mark, id: string) =>
      footnotes.has(id) ? `[^${rekeyed(id)}]` : mark,
    ),
    covers: section.covers.map(rekeyed),
    alsoUses: section.alsoUses.map(rekeyed),
    fingerprints: section.fingerprints.map(
      (each) => fingerprintKeys(each).map(keyFor).join('') + fingerprintHash(each),
    ),
  };
}

function freeKey(wanted: string, { state }: Page): string {
  let key = wanted;
  while (state.notes.some((record) => record.key === key)) key = hash(key, KEY_LENGTH);
  return key;
}
