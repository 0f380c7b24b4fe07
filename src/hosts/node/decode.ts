import { isUtf8 } from 'node:buffer';
import { EncodingError, isBinary } from '../../index';

/** A few accents tell the detector little. Below this, the commonest encoding is the better bet. */
const WEAK_GUESS = 0.1;

/** A file's text in whatever encoding it has, without a byte order mark. */
export async function decodeFile(path: string, bytes: Buffer): Promise<string> {
  const text = new TextDecoder().decode(bytes);
  // The detector is slow, and misreads some valid UTF-8. Zeros may mean UTF-16.
  if (isUtf8(bytes) && !bytes.includes(0)) return text;
  const [{ chardet }, iconv] = await Promise.all([import('jschardet'), import('iconv-lite')]);
  const { encoding, confidence } = chardet.detect(bytes, {
    encodingEra: chardet.EncodingEra.MODERN_WEB,
  });
  if (encoding)
    return iconv.default.decode(bytes, confidence < WEAK_GUESS ? 'windows-1252' : encoding);
  if (isUtf8(bytes) || isBinary(text)) return text;
  throw new EncodingError(path, text);
}
