import { isUtf8 } from 'node:buffer';
import { EncodingError } from '../../errors';
import { isBinary } from '../../util/strings';

/** A short note in Windows-1252 can pass for one of these, which would change its words. */
const LIKE_WINDOWS_1252 = ['cp1250', 'cp1254', 'cp1257', 'cp1258'];

/** A file's text in whatever encoding it has, without a byte order mark. */
export async function decodeFile(path: string, bytes: Buffer): Promise<string> {
  const text = new TextDecoder().decode(bytes);
  // The detector is slow, and misreads some valid UTF-8. Zeros may mean UTF-16.
  if (isUtf8(bytes) && !bytes.includes(0)) return text;
  const [{ chardet }, iconv] = await Promise.all([import('jschardet'), import('iconv-lite')]);
  const { encoding } = chardet.detect(bytes, {
    encodingEra: chardet.EncodingEra.MODERN_WEB,
    excludeEncodings: LIKE_WINDOWS_1252,
  });
  if (encoding) return iconv.default.decode(bytes, encoding);
  if (isUtf8(bytes) || isBinary(text)) return text;
  throw new EncodingError(path, text);
}
