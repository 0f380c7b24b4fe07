// Files that look like notes and are none, known by their paths alone.
import * as z from 'zod/mini';
import type { Files } from '../host';
import { message } from '../messages/message';
import { parseJson } from '../util/json';
import { foldCase, withoutBom } from '../util/strings';
import type { Skipped } from './vault';

const TOOL_FOLDER = /(?:^|\/)(node_modules|logseq\/(?:bak|version-files))\//;
/** Where a browser puts what belongs to a saved page. */
const PAGE_FOLDER = /^(.*?)_files\//;

/** What sync tools add to the name of a conflict's copy. */
const CONFLICT = new RegExp(
  [
    '\\.sync-conflict-\\d{8}-\\d{6}(?:-\\w+)?', // Syncthing
    ' ?[([][^()[\\]/]*(?:conflicted|SFConflict|in Konflikt|en conflit|en conflicto)[^()[\\]/]*[)\\]]', // Obsidian Sync, Dropbox, Nextcloud, pCloud, Seafile
    '_conflict-\\d{8}-\\d{6}', // ownCloud
    '_[^_/]+_\\w{3}-\\d\\d-\\d{6}-\\d{4}_\\w*Conflict', // Synology
  ].join('|'),
  'gi',
);

const templatesSchema = z.object({
  folder: z.optional(z.string()),
  templates_folder: z.optional(z.string()),
});

/** The file that an iCloud stub stands in for. Undefined for any other path. */
export function stubbedPath(path: string): string | undefined {
  return path.endsWith('.icloud') ? path.replace(/(^|\/)\.([^/]+)\.icloud$/, '$1$2') : undefined;
}

/** Why a file is some program's, so that it need not even be opened. */
export function whyNotOpened(path: string, paths: Set<string>): Skipped | undefined {
  const page = PAGE_FOLDER.exec(path)?.[1];
  const isOfPage = page !== undefined && (paths.has(`${page}.html`) || paths.has(`${page}.htm`));
  const folder = isOfPage ? `${page}_files` : TOOL_FOLDER.exec(path)?.[1];
  if (folder === undefined) return undefined;
  return { path, reason: 'not-a-note', detail: message('skipped-tool-folder', { folder }) };
}

/** A copy whose original is gone is the only version left, and so a note. */
export function whyConflictCopy(path: string, paths: Set<string>): Skipped | undefined {
  const original = path.replace(CONFLICT, '');
  if (original === path || !paths.has(original)) return undefined;
  return { path, reason: 'conflict-copy', detail: message('skipped-conflict', { original }) };
}

/** Tests paths against the template folders in the settings of Obsidian and of Templater. */
export async function templateMatcher(files: Files): Promise<(path: string) => boolean> {
  const prefixes: string[] = [];
  for (const name of ['templates.json', 'plugins/templater-obsidian/data.json']) {
    const text = await files.readConfig(name).catch(() => undefined);
    const saved = templatesSchema.safeParse(parseJson(withoutBom(text ?? ''))).data;
    const folder = (saved?.folder ?? saved?.templates_folder)?.trim().replace(/^\/+|\/+$/g, '');
    if (folder) prefixes.push(`${foldCase(folder)}/`);
  }
  return (path) => prefixes.some((prefix) => foldCase(path).startsWith(prefix));
}
