import type { Clock } from '../../host';
import { introductionOf } from '../../sources/neighbours';
import { isExhibit, type Note, type Source, sourcesOf } from '../../sources/note';
import type { NoteFile } from '../../sources/vault';
import { wordsOf } from '../../text/terms';
import { mapInSlices } from '../../util/scheduler';

/** The passages that have all words of one of the names: themselves, or in a heading or title above. */
export async function passagesNaming(
  names: string[],
  files: NoteFile[],
  clock: Clock,
): Promise<Source[]> {
  const wanted = names.map(singularsOf).filter((words) => words.length > 0);
  const isNamedIn = (text: string) => {
    const words = new Set(singularsOf(text));
    return wanted.some((name) => name.every((word) => words.has(word)));
  };
  const inNote = (note: Note): Source[] => {
    const sources = sourcesOf(note);
    if (isNamedIn(note.title)) return sources;
    const named = new Set(
      note.passages.filter(({ headings, text }) => isNamedIn([...headings, text].join('\n'))),
    );
    // An exhibit and the sentence that announces it stay together.
    for (const source of sources.filter(({ passage }) => isExhibit(passage))) {
      const introduction = introductionOf(source);
      if (introduction && (named.has(introduction) || named.has(source.passage)))
        named.add(introduction).add(source.passage);
    }
    return sources.filter(({ passage }) => named.has(passage));
  };
  return (await mapInSlices(files, clock, (file) => inNote(file.parse()))).flat();
}

/** Stems would match more than the owner can foresee: "oak" would find "Mrs Oakes". */
function singularsOf(text: string): string[] {
  return wordsOf(text).map((word) => word.replace(/(..)s$/u, '$1'));
}
