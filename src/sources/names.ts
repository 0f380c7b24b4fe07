import type { Clock } from '../host';
import { NameIndex } from '../text/names';
import { mapInSlices } from '../util/scheduler';
import { foldCase } from '../util/strings';
import { fileTitle } from './kinds';
import { isNamedByDate } from './note-date';
import type { NoteFile } from './vault';

/** What a note calls its subject: its file name and its aliases. A day's note has no name. */
export function namesOf(file: NoteFile): string[] {
  return isNamedByDate(file.path) ? [] : [fileTitle(file.path), ...file.head().aliases];
}

/** Finds notes by those names. */
export async function indexByName(
  files: Iterable<NoteFile>,
  clock: Clock,
): Promise<NameIndex<NoteFile>> {
  const index = new NameIndex<NoteFile>();
  await mapInSlices(files, clock, (file) => {
    for (const name of namesOf(file)) index.add(name, file);
  });
  return index;
}

/** All the names of the notes that go by this one. */
export function aliasesAmong(files: NoteFile[], name: string): string[] {
  return files
    .map(namesOf)
    .filter((names) => names.some((each) => foldCase(each) === foldCase(name)))
    .flat();
}
