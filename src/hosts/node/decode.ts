import { isUtf8 } from 'node:buffer';
import { EncodingError, isBinary } from '../../index';

/** A file's text in whatever encoding it has, without a byte order mark. */
export async function decodeFile(path: string, bytes: Buffer): Promise<string> {
  const text = new TextDecoder().decode(bytes);
  // The detector is slow, and misreads some valid UTF-8. Zeros may mean UTF-16.
  if (isUtf8(bytes) && !bytes.includes(0)) return text;
  const { decodeDetected } = await import('./detector');
  const detected = decodeDetected(bytes);
  if (detected !== undefined) return detected;
  if (isUtf8(bytes) || isBinary(text)) return text;
  throw new EncodingError(path, text);
}
