// Loaded on demand, and bundled apart from the command: its tables would cost every run 10 MB.
import { decode } from 'iconv-lite';
import { chardet } from 'jschardet';

/** A few accents tell the detector little. Below this, the commonest encoding is the better bet. */
const WEAK_GUESS = 0.1;

/** Undefined if the bytes are in no encoding that can be told. */
export function decodeDetected(bytes: Buffer): string | undefined {
  const { encoding, confidence } = chardet.detect(bytes, {
    encodingEra: chardet.EncodingEra.MODERN_WEB,
  });
  if (!encoding) return undefined;
  return decode(bytes, confidence < WEAK_GUESS ? 'windows-1252' : encoding);
}
