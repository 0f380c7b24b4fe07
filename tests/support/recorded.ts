import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Where the reply to a request is recorded. Any change to the request gives another name. */
export function recordingName({ step, system, user }) {
  return `${step}-${createHash('sha256').update(`${system}\n${user}`).digest('hex').slice(0, 8)}`;
}

export function recordedReply(folder, call): string | undefined {
  const path = join(folder, `${recordingName(call)}.reply.txt`);
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

/** The reply that is recorded for a stand-in's call, in a build of the example vault by subject. */
export function exampleReply({ body, system, user }): string | undefined {
  const step = body.response_format ? 'plan' : 'write';
  return recordedReply(join(__dirname, '../fixtures/replies'), { step, system, user });
}
