import { messageOf } from '../errors';
import type { FileEntry, Host } from '../host';
import { findFrontMatter } from '../markdown/front-matter';
import { findLinks } from '../markdown/links';
import { message } from '../messages/message';
import { append, distinct } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { hashBytes, whileUnchanged } from './extract/extractor';
import { kindOf } from './kinds';
import type { Transcript } from './note';
import { type FileList, whyStubbed } from './sort-files';
import type { Picture, Skipped, Vault } from './vault';

/** In Base64 this comes to the 20 MB that the most generous providers take. */
const MAX_PICTURE_BYTES = 15_000_000;

/** Files are known by how they start, since providers refuse a JPEG that is called a PNG. */
const MEDIA_TYPES = Object.entries({
  'image/png': /^.PNG/,
  'image/jpeg': /^\xFF\xD8/,
  'image/gif': /^GIF8/,
  'image/webp': /^RIFF[^]{4}WEBP/,
});

export interface KnownFiles {
  entries: Map<string, FileEntry>;
  listing: FileList;
  resolve: Vault['resolve'];
}

/** The paths of the pictures that a note shows: not those in its properties, comments or code. */
export function picturesIn(path: string, text: string, resolve: Vault['resolve']): string[] {
  // Most notes need no parsing to tell.
  if (!/!\[\[|!\[[^\]\n]*\]\((?!https?:)/.test(text) || !/\.(?:png|jpe?g|gif|webp)/i.test(text))
    return [];
  const embeds = findLinks(findFrontMatter(text)?.body ?? text).filter((link) => link.embed);
  const paths = embeds.flatMap(({ target }) => resolve(target, path) ?? []);
  return distinct(paths).filter((target) => kindOf(target) === 'images');
}

/** The top of the vault does not count, as Obsidian puts every note's pictures there. */
export function isInUntickedFolder(picture: string, consent: Host['consent']): boolean {
  const why = consent?.withholds(picture);
  return why?.reason === 'unticked' && why.path !== '';
}

/** The pictures that these notes show and that may be read, and those that may or can not. */
export async function findPictures(
  { files, clock, consent }: Pick<Host, 'files' | 'clock' | 'consent'>,
  notes: { path: string; text: string }[],
  { entries, listing, resolve }: KnownFiles,
  transcripts: Transcript[] = [],
): Promise<{ byNote: Map<string, Picture[]>; excluded: Set<string>; skipped: Skipped[] }> {
  const byNote = new Map<string, Picture[]>();
  const lastRead = new Map(transcripts.map(({ path, hash }) => [path, { path, hash }]));
  const excluded = new Set<string>();
  const skipped = new Map<string, Skipped>();

  async function open(file: FileEntry): Promise<Picture | Skipped | undefined> {
    const { path } = file;
    if (file.size > MAX_PICTURE_BYTES) {
      const detail = message('skipped-too-large', { megabytes: MAX_PICTURE_BYTES / 1e6 });
      return { path, reason: 'past-limit', detail };
    }
    try {
      return await whileUnchanged<Picture | Skipped | undefined>(files, file, async () => {
        const bytes = await files.readBytes(path);
        if (!bytes) return undefined;
        const start = String.fromCharCode(...bytes.subarray(0, 12));
        const [mediaType] = MEDIA_TYPES.find(([, opening]) => opening.test(start)) ?? [];
        if (!mediaType) return { path, reason: 'unreadable', detail: message('picture-damaged') };
        return { path, mediaType, hash: await hashBytes(bytes) };
      });
    } catch (error) {
      return {
        path,
        reason: 'unreadable',
        detail: message('skipped-unreadable', { cause: messageOf(error) }),
      };
    }
  }

  await mapInSlices(notes, clock, async (note) => {
    for (const path of picturesIn(note.path, note.text, resolve)) {
      const entry = entries.get(path);
      if (listing.isExcluded(path)) excluded.add(path);
      else if (entry && !isInUntickedFolder(path, consent)) {
        const opened = whyStubbed(path, listing) ?? (await open(entry));
        if (opened && 'reason' in opened) skipped.set(path, opened);
        const picture = opened && ('reason' in opened ? lastRead.get(path) : opened);
        if (picture) append(byNote, note.path, picture);
      }
    }
  });
  return { byNote, excluded, skipped: [...skipped.values()] };
}
