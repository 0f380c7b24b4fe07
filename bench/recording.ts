import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { recordedReply, recordingName } from '../tests/support/recorded';

/** How long the build must ask for nothing new before it is taken to be waiting. */
const QUIET_MS = 3000;

/**
 * Answers a workshop's requests from a folder of recorded replies. A request without one is saved
 * there as `*.request.txt`, and the signal that is returned aborts once no more come.
 */
export function replayFrom(folder: string, shop): AbortSignal {
  const waiting = new AbortController();
  let quiet: NodeJS.Timeout | undefined;
  mkdirSync(folder, { recursive: true });
  shop.reply = (call) => {
    const reply = replyOrSave(folder, call);
    if (reply !== undefined) return reply;
    clearTimeout(quiet);
    quiet = setTimeout(() => waiting.abort(), QUIET_MS);
    return new Promise(() => {});
  };
  return waiting.signal;
}

/** The recorded reply to a request. Without one, the request is saved to be answered. */
export function replyOrSave(folder: string, call): string | undefined {
  const reply = recordedReply(folder, call);
  if (reply !== undefined) return reply;
  const path = join(folder, `${recordingName(call)}.request.txt`);
  writeFileSync(path, `=== SYSTEM ===\n${call.system}\n\n=== USER ===\n${call.user}\n`);
  console.log(`Unanswered: ${path}`);
  return undefined;
}

export function savePages(folder: string, shop): void {
  rmSync(folder, { recursive: true, force: true });
  for (const [path, text] of shop.pages()) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}
