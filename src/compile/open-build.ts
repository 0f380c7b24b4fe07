import type { Host } from '../host';
import { Embedder } from '../llm/embeddings';
import { Postponed } from '../llm/model';
import type { Gate } from '../llm/sender';
import { openSession, type Session } from '../llm/session';
import type { Message } from '../messages/message';
import { settleAll } from '../util/lists';
import type { Stage } from '../wiki/commit/commit';
import { NoteGate } from './gate';
import { PictureReader } from './pictures';
import { ProgressTracker } from './report/progress';
import type { Run } from './run';
import { checkSettings, DoubleCheck } from './verify/double-check';

/** What the steps of one build share. What needs a model is unset without one. */
export interface Build {
  host: Host;
  run: Run;
  session?: Session;
  embedder?: Embedder;
  pictures?: PictureReader;
  doubleCheck?: DoubleCheck;
  gate: NoteGate;
  progress: ProgressTracker;
  close: () => Promise<unknown>;
  /** About the models. Closing can add to them, as when a job could not be cancelled. */
  notices: () => Message[];
}

/** Connects to the models, with all that they are sent passing one gate. Throws if a key is missing. */
export async function openBuild(host: Host, run: Run, { direct = false } = {}): Promise<Build> {
  const { settings, apiKey, headers, signal, rebuild: fresh, retry, maxRequests } = run;
  const gate = new NoteGate(host);
  const send = (notes: string[]) => gate.pass(notes).then(run.onRequest);
  const options = { apiKey, headers, signal, fresh, retry, maxRequests, direct, gate: send };
  const session = settings.model ? await openSession(host, settings, options) : undefined;
  const checking = checkSettings(settings);
  const second =
    session && settings.doubleCheck && checking !== settings
      ? await openSession(host, checking, { ...options, direct: true, totals: session.totals })
      : undefined;
  const doubleCheck =
    session && settings.doubleCheck
      ? new DoubleCheck(second ?? session, settings.batchSize)
      : undefined;
  const sessions = [session ?? [], second ?? []].flat();
  return {
    host,
    run,
    session,
    doubleCheck,
    gate,
    embedder: embedderFor(host, run, session, send),
    progress: new ProgressTracker(host.clock, session, run.onProgress),
    pictures: session && new PictureReader(host, session, run),
    close: () => settleAll(sessions.map((each) => each.close())),
    notices: () => [...sessions, doubleCheck].flatMap((each) => each?.notices ?? []),
  };
}

/** Writes a stage, to the disk or to a draft. */
export type Commit = (stage: Stage) => Promise<unknown>;

/** A build's embedder, if a model is set for it. It gets what the pages leave of the caps. */
function embedderFor(
  host: Host,
  run: Run,
  session: Session | undefined,
  send: Gate,
): Embedder | undefined {
  const { settings, maxRequests = Infinity } = run;
  if (!settings.embeddingModel) return undefined;
  const gate: Gate = (notes) => {
    const requests = (session?.usage().total.requests ?? 0) + embedder.used.requests;
    const spent = (session?.cost() ?? 0) + (embedder.cost ?? 0);
    const isCapped = requests >= maxRequests || spent >= (settings.spendingCap || Infinity);
    return isCapped ? Promise.reject(new Postponed('cap')) : send(notes);
  };
  const embedder = new Embedder(host, settings, { ...run, gate });
  return embedder;
}
