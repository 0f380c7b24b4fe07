// The package's entry. Whatever is exported here stays in every later release.
import { type Host, openWiki as open, type RoomWiki, type WikiSettings } from '../index';

/** Opens the wiki of a host's vault. Throws a `RoomWikiError` if a setting is invalid or unknown. */
export const openWiki: (host: Host, settings?: WikiSettings) => RoomWiki = open;

export { RoomWikiError } from '../index';
export { nodeHost } from './node/host';
export type {
  Answer,
  AskOptions,
  BuildOptions,
  BuildReport,
  CheckReport,
  Choice,
  Consent,
  Decisions,
  ErrorCode,
  Hit,
  Host,
  Outline,
  PageReview,
  Preview,
  Progress,
  ReviewReport,
  ScopeOptions,
  RoomWiki,
  UndoReport,
  WikiSettings,
  WikiStatus,
} from '../index';
