import { decodePath } from '../markdown/links';
import type { GroupingAdvice } from '../reports';
import { sortableDate } from '../sources/note-date';
import type { NoteFile } from '../sources/vault';
import { isGroupedOtherwise } from './diff/diff';
import type { Snapshot } from './read/snapshot';

/** So many notes, evenly spread, stand for a vault of any size. */
const SAMPLE = 200;
/** Subjects are suggested once this share of the notes, and this many, are dated or link across rooms. */
const SHARE = 1 / 5;
const FEWEST = 3;
const LINK_TARGET = /\[\[([^[\]|#\\\n]+)|\]\(([^()#:\n]+\.md)/g;

/** What a host needs to offer the choice of grouping. It parses no note. */
export function groupingAdvice(snapshot: Snapshot): GroupingAdvice {
  const { settings, chosen, wiki } = snapshot;
  const regroups =
    settings.model !== '' &&
    wiki.pagesThat('isWritten').some((page) => isGroupedOtherwise(page, snapshot));
  return {
    regroupsBy: regroups ? settings.grouping : undefined,
    suggestsSubjects: (chosen.grouping === undefined && crossesRooms(snapshot)) || undefined,
  };
}

function crossesRooms({ rooms, files, vault }: Snapshot): boolean {
  if (rooms.length < 2) return false;
  const notes = rooms.flatMap((room) => room.notes);
  const step = Math.ceil(notes.length / SAMPLE);
  const sample = notes.filter((_, i) => i % step === 0);
  const linksAcross = ({ text, path, room }: NoteFile) =>
    [...text.matchAll(LINK_TARGET)].some(([, name, address = '']) => {
      const target = vault.resolve((name ?? decodePath(address)).trim(), path);
      return (files.get(target ?? '')?.room ?? room) !== room;
    });
  const count = sample.filter((file) => sortableDate(file.head()) || linksAcross(file)).length;
  return count >= Math.max(FEWEST, sample.length * SHARE);
}
