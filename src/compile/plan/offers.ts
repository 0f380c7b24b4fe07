import type { Clock } from '../../host';
import { indexByName, namesOf } from '../../sources/names';
import { isExhibit, type Note, sourcesOf, textOf } from '../../sources/note';
import { isNamedByDate, sortableDate } from '../../sources/note-date';
import type { NoteFile } from '../../sources/vault';
import { NameIndex } from '../../text/names';
import { termsOf } from '../../text/terms';
import { distinct, groupBy } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { clip, compareText, noteName } from '../../util/strings';
import type { StoredPage } from '../../wiki/page/page';
import { keysIn } from '../../wiki/page/section';
import type { PageState } from '../../wiki/page/state';
import type { Snapshot } from '../read/snapshot';
import { titleKey } from './placement';

const ABOUT_LENGTH = 140;
const MAX_HEADINGS = 12;
const MAX_ALIASES = 4;

/** A page that exists or is expected, as a plan request shows it. */
export interface Offer {
  title: string;
  isSubject: boolean;
  about?: string;
  /** Its other names, by which code finds it. */
  names?: string[];
  /** Those of them that may be sent. */
  aliases?: string[];
  headings?: string[];
  /** Paths of the notes that this text comes from. */
  notes: string[];
}

/** A page's title, summary and headings, but for those that rest on notes which may not be sent. */
export function offerOf(page: StoredPage, snapshot: Snapshot): Offer | undefined {
  const { title, summary, sections, notes, isSubject = false } = page.state;
  const files = new Map(
    notes.flatMap((record) => {
      const file = snapshot.usableFile(record);
      return file ? [[record.key, file] as const] : [];
    }),
  );
  if (files.size < notes.length && !mayNameTitle(page.state, [...files.values()])) return undefined;
  const sendable = sections.filter(
    (section) => !section.role && [...keysIn(section)].every((key) => files.has(key)),
  );
  const hasLead = sendable.some((section) => !section.heading);
  return {
    title,
    isSubject,
    about: isSubject && hasLead && summary ? clip(summary, ABOUT_LENGTH) : undefined,
    headings: distinct(sendable.flatMap((section) => section.heading || [])).slice(-MAX_HEADINGS),
    notes: [...files.values()].map((file) => file.path),
  };
}

function mayNameTitle({ title }: PageState, files: NoteFile[]): boolean {
  const terms = new Set(
    files.flatMap((file) => termsOf(`${file.path}\n${textOf(sourcesOf(file.parse()))}`)),
  );
  return termsOf(title).every((term) => terms.has(term));
}

/** The subjects that code knows of at no cost, for plans that may span rooms. */
export class KnownSubjects {
  /** The most likely to come up stand first. */
  readonly all: Offer[];
  private readonly byName = new NameIndex<Offer>();

  constructor(offers: Offer[]) {
    const byTitle = groupBy(offers, (offer) => titleKey(offer.title));
    // A page and the note that it is named after are one subject.
    this.all = [...byTitle.values()].map((same) =>
      same.reduce((first, next) => ({
        ...first,
        about: first.about ?? next.about,
        names: first.names ?? next.names,
        aliases: first.aliases ?? next.aliases,
        notes: [...first.notes, ...next.notes],
      })),
    );
    for (const offer of this.all) {
      for (const name of [offer.title, ...(offer.names ?? [])]) this.byName.add(name, offer);
    }
  }

  namedIn(text: string): Offer[] {
    return [...this.byName.namedIn(text)];
  }

  /** The subject that a note is named after. */
  ofNote(note: Note): Offer | undefined {
    return this.byName.get(noteName(note.path));
  }
}

/**
 * The subjects' pages, the newest news first; the notes that other rooms name or link to; and the
 * links to missing notes that several rooms share.
 */
export async function findSubjects(
  pages: Offer[],
  unplaced: Note[],
  snapshot: Snapshot,
  clock: Clock,
): Promise<KnownSubjects> {
  const byName = await indexByName(
    snapshot.rooms.flatMap((room) => room.notes),
    clock,
  );
  const namings = await mapInSlices(unplaced, clock, (note) =>
    [...byName.namedIn(textOf(sourcesOf(note)))]
      .filter((file) => file.room !== note.room)
      .map((file) => ({ file, note })),
  );
  // One "see also" makes no subject, unless it stands in a day's note.
  const named = [...groupBy(namings.flat(), ({ file }) => file)]
    .filter(([, by]) => by.length > 1 || by.some(({ note }) => isNamedByDate(note.path)))
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([file]) => file);
  const ownNotes = pages.flatMap(({ title }) => byName.get(title) ?? []);
  const files = new Set([...ownNotes, ...named]);
  const ofNotes = await mapInSlices(files, clock, (file): Offer => {
    const { title } = pages.find((page) => byName.get(page.title) === file) ?? file.parse();
    const names = namesOf(file).filter((name) => name !== title);
    const opening = file.parse().passages.find((passage) => !isExhibit(passage));
    return {
      title,
      isSubject: true,
      about: opening && clip(opening.text, ABOUT_LENGTH),
      names,
      aliases: snapshot.settings.read.includes('properties') ? names.slice(0, MAX_ALIASES) : [],
      notes: [file.path],
    };
  });
  const dates = await mapInSlices(pages, clock, (offer) => {
    const own = offer.notes.map((path) => sortableDate(snapshot.files.get(path)?.head() ?? {}));
    return { offer, date: own.sort().at(-1) ?? '' };
  });
  const recent = dates.sort((a, b) => compareText(b.date, a.date)).map(({ offer }) => offer);
  return new KnownSubjects([...recent, ...ofNotes, ...sharedDeadLinks(unplaced)]);
}

function sharedDeadLinks(notes: Note[]): Offer[] {
  const links = notes.flatMap((note) =>
    note.passages
      .flatMap((passage) => passage.links)
      .filter(({ path, target }) => !path && !/\.\w+$/.test(target) && !isNamedByDate(target))
      .map(({ target }) => ({ title: noteName(target), note })),
  );
  return [...groupBy(links, ({ title }) => title)]
    .filter(([, own]) => new Set(own.map(({ note }) => note.room)).size > 1)
    .map(([title, own]) => ({ title, isSubject: true, notes: own.map(({ note }) => note.path) }));
}
