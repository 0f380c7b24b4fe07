import { maskCredentials } from '../../text/credentials';
import type { Page } from '../page/page';
import { joinPieces } from '../page/pieces';
import { hasOwnWords, matchPieces, rewordSection } from '../page/section';

/** Masks the credentials in what we wrote on a page. Any that the user typed there is theirs. */
export function maskPage(page: Page): Page {
  for (const section of page.sections) {
    const masked = maskCredentials(section.text);
    if (masked === section.text) continue;
    const ours = matchPieces(section).map(({ piece, fingerprint }) =>
      fingerprint ? { ...piece, text: maskCredentials(piece.text) } : piece,
    );
    rewordSection(section, hasOwnWords(section) ? joinPieces(ours) : masked);
  }
  page.state.summary &&= maskCredentials(page.state.summary);
  return page;
}
