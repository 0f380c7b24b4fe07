import * as z from 'zod/mini';
import type { Host, Store } from '../host';
import {
  asPostponed,
  type Failure,
  type Model,
  PICTURE_TOKENS,
  type Postponed,
} from '../llm/model';
import { endpointOf } from '../llm/providers';
import { estimateTokens } from '../llm/tokens';
import { withoutEmbeds } from '../markdown/links';
import { shortList } from '../messages/amounts';
import { message, type Message } from '../messages/message';
import { pathMatcher } from '../sources/globs';
import type { Transcript } from '../sources/note';
import type { NoteFile, Picture } from '../sources/vault';
import { readStored, storedMessage, versioned } from '../stored';
import { maskCredentials } from '../text/credentials';
import { hash } from '../util/hash';
import { settleAll } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { withPlainLineEnds } from '../util/strings';
import type { Snapshot } from './read/snapshot';
import { NO_PICTURE, NO_TEXT, PICTURE_PROMPT } from './request/prompts';
import type { Run } from './run';

/** The size of a typical request for a picture, in tokens. */
export const PICTURE_SIZE = { input: PICTURE_TOKENS + estimateTokens(PICTURE_PROMPT), output: 200 };

/** A model that refuses so many pictures, and reads none, is taken to be unable to see. */
const TRIALS = 3;
/** A multiple of 3, so that the pieces' Base64 can be joined. */
const PIECE_BYTES = 24_000;

/** The pictures that one model has refused, so that no build asks it again. */
const REFUSED = 'refused-pictures.json';
const refusedSchema = z.object({
  model: z.string(),
  hashes: z.array(z.string()),
  cause: storedMessage,
});
type Refused = z.infer<typeof refusedSchema>;

/** A picture that has no transcript yet, with the first note in scope that shows it. */
interface Unread extends Picture {
  note: NoteFile;
}

/** The pictures that a build would ask about, and those that the model has refused before. */
export async function unreadPictures(store: Pick<Store, 'read'>, snapshot: Snapshot, run: Run) {
  const { vault, settings } = snapshot;
  const transcripts = new Set(snapshot.transcripts.map(({ hash }) => hash));
  const isExcluded = pathMatcher(run.scope?.exclude ?? []);
  const unread = new Map<string, Unread>();
  for (const note of vault.pictures.size > 0 ? snapshot.rooms.flatMap((room) => room.notes) : []) {
    for (const picture of vault.pictures.get(note.path) ?? []) {
      const isKnown = transcripts.has(picture.hash) || unread.has(picture.hash);
      if (!isKnown && !isExcluded(picture.path)) unread.set(picture.hash, { ...picture, note });
    }
  }
  const model = hash(`${endpointOf(settings).baseUrl} ${settings.model}`);
  const saved =
    unread.size > 0 && !run.rebuild ? await readStored(store, REFUSED, refusedSchema) : undefined;
  const refused: Refused = saved?.model === model ? saved : { model, hashes: [], cause: '' };
  const hashes = new Set(refused.hashes);
  const all = [...unread.values()];
  return { all, wanted: all.filter((picture) => !hashes.has(picture.hash)), refused };
}

/** Has a model transcribe pictures, each at most once in a build. */
export class PictureReader {
  /** What this build has read. */
  readonly transcripts: Transcript[] = [];
  notices: Message[] = [];
  postponed: Postponed['reason'][] = [];
  /** Why this build has not read a picture. */
  private readonly failures = new Map<string, Pick<Failure, 'kind' | 'message'>>();

  constructor(
    private readonly host: Host,
    private readonly model: Model,
    private readonly run: Run,
  ) {}

  /** Returns whether it has read any, which outdates the snapshot. */
  async read(snapshot: Snapshot): Promise<boolean> {
    const { all, wanted, refused } = await unreadPictures(this.host.store, snapshot, this.run);
    const waiting = wanted.filter(({ hash }) => !this.failures.has(hash));
    const [known, tried] = [this.transcripts.length, this.failures.size];
    this.postponed = [];
    await this.readAll(waiting, snapshot.transcripts.length > 0).catch((error: unknown) => {
      this.postponed = [asPostponed(error).reason];
    });

    const failed = wanted.flatMap(({ hash }) => {
      const failure = this.failures.get(hash);
      return failure ? { hash, ...failure } : [];
    });
    const rejected = failed.filter(({ kind }) => kind === 'rejected');
    const hashes = new Set([...refused.hashes, ...rejected.map(({ hash }) => hash)]);
    const cause = rejected[0]?.message ?? refused.cause;
    if (this.failures.size > tried) {
      await this.host.store.write(REFUSED, versioned({ ...refused, hashes: [...hashes], cause }));
    }
    const paths = all.filter(({ hash }) => hashes.has(hash)).map(({ path }) => path);
    const [other, ...more] = failed.filter(({ kind }) => kind !== 'rejected');
    this.notices = [
      ...(paths.length > 0
        ? [
            message('pictures-refused', {
              model: this.model.name,
              count: paths.length,
              paths: shortList(paths, 3),
              cause,
            }),
          ]
        : []),
      ...(other
        ? [message('pictures-failed', { count: more.length + 1, cause: other.message })]
        : []),
    ];
    return this.transcripts.length > known;
  }

  /** One at a time until the model has shown that it can see. Only those under way are in memory. */
  private async readAll(waiting: Unread[], hasSeen: boolean): Promise<void> {
    if (waiting.length > 0) await this.model.prepare();
    const queue = waiting.values();
    for (let trial = 1; !hasSeen && this.transcripts.length === 0; trial++) {
      const { value: picture } = queue.next();
      if (!picture) return;
      await this.readOne(picture);
      const failure = this.failures.get(picture.hash);
      if (failure && trial >= TRIALS)
        for (const { hash } of queue) this.failures.set(hash, failure);
    }
    const work = async () => {
      for (const picture of queue) await this.readOne(picture);
    };
    await settleAll(Array.from({ length: this.run.settings.concurrency }, work));
  }

  private async readOne({ path, hash, mediaType, note }: Unread): Promise<void> {
    // If it has gone or cannot be opened, the next reading of the vault says so.
    const bytes = await this.host.files.readBytes(path).catch(() => undefined);
    if (!bytes || !mediaType) return;
    const pieces = await mapInSlices(
      Array(Math.ceil(bytes.length / PIECE_BYTES)).keys(),
      this.host.clock,
      (i) => btoa(String.fromCharCode(...bytes.subarray(i * PIECE_BYTES, (i + 1) * PIECE_BYTES))),
    );
    const reply = await this.model.ask({
      step: 'picture',
      system: PICTURE_PROMPT,
      user: 'Transcribe this picture.',
      picture: { hash, mediaType, base64: pieces.join('') },
      expectedTokens: PICTURE_SIZE.output * 4,
      notes: [note.path],
      derivedFrom: [path],
      priority: 0,
      usable: () => true,
    });
    const says = (words: string) =>
      reply.ok && reply.text.replace(/[^\p{L} ]/gu, '').toUpperCase() === words;
    if (!reply.ok) this.failures.set(hash, reply.failure);
    else if (says(NO_PICTURE))
      this.failures.set(hash, { kind: 'rejected', message: message('picture-unseen') });
    else this.transcripts.push({ path, hash, text: says(NO_TEXT) ? '' : asTranscript(reply.text) });
  }
}

/** Pages record it, so it is masked here. It may show no picture, which would load from the web. */
function asTranscript(reply: string): string {
  const unfenced = /^```(?:markdown|md)\n([^]*)\n```$/.exec(reply)?.[1] ?? reply;
  return maskCredentials(
    withoutEmbeds(withPlainLineEnds(unfenced)).replace(/<(?=img\b)/gi, '&lt;'),
  );
}
