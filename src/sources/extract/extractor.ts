import * as z from 'zod/mini';
import { EncodingError, messageOf } from '../../errors';
import type { FileEntry, Files, Host, Store } from '../../host';
import { message } from '../../messages/message';
import { readStored, versioned } from '../../stored';
import { hash } from '../../util/hash';
import { once } from '../../util/once';
import { withPlainLineEnds } from '../../util/strings';
import { extractCanvas } from './canvas';
import { CannotExtract, type Content } from './part';
import { extractPdf } from './pdf/pdf';

export const MAX_PDF_BYTES = 150_000_000;
export const MAX_TEXT_BYTES = 20_000_000;

const FOLDER = 'extracts';
const entrySchema = z.object({
  parts: z.array(
    z.object({ markdown: z.string(), headings: z.array(z.string()), page: z.optional(z.number()) }),
  ),
  pagesWithoutText: z.optional(z.array(z.number())),
});

/** What a saved page has around its content, and what would load from the web on a wiki page. */
const NOT_CONTENT =
  'head title script style noscript template nav footer button select svg iframe img picture video audio'.split(
    ' ',
  );

/** What a file says. */
export interface Extract extends Content {
  /** Of the file, and not of its text, which another version of pdf.js may give a little otherwise. */
  hash: string;
}

export type ExtractHost = Pick<Host, 'files' | 'clock' | 'formats'> & {
  store: Pick<Store, 'read'>;
};

/** What was last worked out from each of a vault's files, so that a plugin need not reread them. */
const resultsFor = once((_: Files) => new Map<string, { stamp: string; result: unknown }>());

export function isExtracted(path: string): boolean {
  return /\.(?:pdf|canvas|html?)$/i.test(path);
}

/** Undefined if the file is gone. Whatever goes wrong, it throws only `CannotExtract`. */
export async function extract(host: ExtractHost, file: FileEntry): Promise<Extract | undefined> {
  const limit = /\.pdf$/i.test(file.path) ? MAX_PDF_BYTES : MAX_TEXT_BYTES;
  if (file.size > limit) {
    throw new CannotExtract(message('skipped-too-large', { megabytes: limit / 1e6 }), 'past-limit');
  }
  // A fault of the file is remembered like a result. A read error may be temporary, and is not.
  const result = await whileUnchanged(host.files, file, () =>
    extractAfresh(host, file.path).catch((error: unknown) => {
      if (error instanceof CannotExtract) return error;
      throw error;
    }),
  ).catch((error: unknown) => {
    const isGarbled = error instanceof EncodingError;
    const cause = isGarbled ? message('skipped-not-utf8') : messageOf(error);
    return new CannotExtract(message('skipped-unreadable', { cause }));
  });
  if (result instanceof CannotExtract) throw result;
  return result;
}

async function extractAfresh(host: ExtractHost, path: string): Promise<Extract | undefined> {
  const { files, clock } = host;
  const formats = () => {
    if (host.formats) return host.formats;
    throw new CannotExtract(message('skipped-no-reader'));
  };
  const cached = async (hash: string, work: () => Promise<Content>): Promise<Extract> => {
    const entry = await readStored(host.store, entryName(hash), entrySchema);
    return { ...(entry ?? (await work())), hash };
  };

  if (/\.pdf$/i.test(path)) {
    const bytes = await files.readBytes(path);
    return bytes && cached(await hashBytes(bytes), () => extractPdf(bytes, formats(), clock));
  }
  const text = await files.read(path);
  if (text === undefined) return undefined;
  if (/\.canvas$/i.test(path)) {
    const parts = extractCanvas(text);
    // Moving a card changes the file, but not what it says.
    return { hash: hash(JSON.stringify(parts)), parts };
  }
  const html = withPlainLineEnds(text);
  return cached(hash(html), async () => ({
    parts: [{ markdown: await formats().htmlToMarkdown(html, NOT_CONTENT), headings: [] }],
  }));
}

/** Does the work, unless it was done for this file when it had the same size and time. */
export async function whileUnchanged<T>(
  files: Files,
  { path, size, modified }: FileEntry,
  work: () => Promise<T>,
): Promise<T> {
  if (modified === undefined) return work();
  const results = resultsFor(files);
  const stamp = `${size} ${modified}`;
  const known = results.get(path);
  if (known?.stamp === stamp) return known.result as T;
  // Kept while it runs, so that a second reading of the vault waits for the first.
  const result = work();
  results.set(path, { stamp, result });
  result.catch(() => results.delete(path));
  return result;
}

/** The platform hashes on another thread, so a large file stalls nothing. */
export async function hashBytes(bytes: Uint8Array): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>);
  return hash(new Uint8Array(digest).join());
}

/** Makes the cache hold just these, so that nothing stays of a file that is gone or opted out. */
export async function saveExtracts(store: Store, extracts: Extract[]): Promise<void> {
  const unsaved = new Map(extracts.map(({ hash, ...content }) => [entryName(hash), content]));
  for (const { name } of await store.list(FOLDER)) {
    if (!unsaved.delete(name)) await store.remove(name);
  }
  for (const [name, content] of unsaved) await store.write(name, versioned(content));
}

function entryName(hash: string): string {
  return `${FOLDER}/${hash}.json`;
}
