import { maskCredentials } from '../text/credentials';
import type { Note } from './note';

/** No credential spans it, but a private key's lines on both sides of it are found. */
const BETWEEN = '\0¶\0';

/**
 * The note as it may be sent and shown. Its hashes stay those of the text as it was written, so a
 * page that was built before a kind of credential was known needs no new request.
 */
export function withoutCredentials(note: Note): Note {
  const { title, properties, passages } = note;
  const texts = [
    title,
    ...Object.values(properties),
    ...passages.flatMap(({ headings, text }) => [...headings, text]),
  ];
  const whole = texts.join(BETWEEN);
  const masked = maskCredentials(whole);
  if (masked === whole) return note;

  const parts = masked.split(BETWEEN).values();
  const next = () => parts.next().value ?? '';
  return {
    ...note,
    title: next(),
    properties: Object.fromEntries(Object.keys(properties).map((name) => [name, next()])),
    passages: passages.map((it) => ({ ...it, headings: it.headings.map(next), text: next() })),
    hasCredentials: true,
  };
}
