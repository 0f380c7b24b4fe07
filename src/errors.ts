import { inWords, type Message, message } from './messages/message';

export type ErrorCode =
  | 'usage'
  | 'missing-key'
  | 'locked'
  | 'newer-format'
  | 'notes-vanished'
  | 'limit'
  | 'storage'
  | 'provider';

/** A problem that the user can act on. Its message names the cause, and hosts show it as it is. */
export class RoomWikiError extends Error {
  constructor(
    readonly code: ErrorCode,
    cause: Message | string,
  ) {
    super(inWords(cause));
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A file that the host cannot decode. `garbled` is its reading as UTF-8, and must not be sent. */
export class EncodingError extends RoomWikiError {
  constructor(
    path: string,
    readonly garbled: string,
  ) {
    super('storage', message('cannot-decode', { path }));
  }
}
