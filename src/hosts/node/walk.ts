import * as fs from 'node:fs';
import { extname, isAbsolute, join, relative, sep } from 'node:path';
import type { FileEntry } from '../../index';

export interface Listing {
  files: (FileEntry & { modified: number })[];
  unreadableFolders: string[];
}

/** The way from a folder down to a path, with `/`. Undefined if the path is not inside it. */
export function pathWithin(folder: string, path: string): string | undefined {
  const way = relative(folder, path);
  const steps = way.split(sep);
  return steps[0] === '..' || isAbsolute(way) ? undefined : steps.join('/');
}

/**
 * Every file outside dot folders. A symbolic link is followed only to a place that overlaps neither
 * the vault nor another link's target. So there are no loops, and no note has a second path under
 * which it would escape an exclusion.
 */
export function walk(vault: string): Listing {
  const listing: Listing = { files: [], unreadableFolders: [] };
  const covered = [fs.realpathSync(vault)];
  const overlaps = (a: string, b: string) => (pathWithin(a, b) ?? pathWithin(b, a)) !== undefined;

  function follows(link: string): boolean {
    const target = fs.realpathSync(link);
    if (covered.some((place) => overlaps(place, target))) return false;
    // A link that is named like a note must not smuggle in some other kind of file.
    if (fs.statSync(target).isFile()) return extname(target) === extname(link);
    covered.push(target);
    return true;
  }

  const folders = [''];
  for (const folder of folders) {
    let entries: fs.Dirent[] = [];
    try {
      entries = fs.readdirSync(join(vault, folder), { withFileTypes: true });
    } catch (error) {
      if (folder === '') throw error;
      listing.unreadableFolders.push(folder);
    }
    for (const entry of entries) {
      if (entry.name.startsWith('.') && !entry.name.endsWith('.icloud')) continue;
      const path = folder === '' ? entry.name : `${folder}/${entry.name}`;
      const place = join(vault, path);
      try {
        if (entry.isSymbolicLink() && !follows(place)) continue;
        const stats = fs.statSync(place);
        if (stats.isDirectory()) folders.push(path);
        if (stats.isFile()) listing.files.push({ path, size: stats.size, modified: stats.mtimeMs });
      } catch {
        // A dead link may be a drive that is not mounted: its notes must not pass for deleted.
        if (entry.isDirectory() || (entry.isSymbolicLink() && extname(path) === '')) {
          listing.unreadableFolders.push(path);
        } else listing.files.push({ path, size: 0, modified: 0 });
      }
    }
  }
  return listing;
}
