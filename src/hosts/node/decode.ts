import { isUtf8 } from 'node:buffer';
import { EncodingError, isBinary, withoutBom } from '../../index';

/** A file's text in whatever encoding it has, without a byte order mark. */
export async function decodeFile(path: string, bytes: Buffer): Promise<string> {
  const utf8 = withoutBom(bytes.toString());
  // The detector is too slow to run on every note.
  if (isUtf8(bytes) && !isBinary(utf8)) return utf8;
  const { chardet, decode } = await import('./lazy/detector');
  const { encoding } = chardet.detect(bytes, { encodingEra: chardet.EncodingEra.MODERN_WEB });
  if (!encoding) throw new EncodingError(path, utf8);
  return decode(bytes, encoding);
}
