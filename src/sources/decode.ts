/** Bytes 0x80 to 0x9F of Windows-1252. Some versions of Node decode them as Latin-1. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ';
const SAMPLE = 4096;

/** What is common in Chinese and Japanese text, and what other bytes seldom look like. */
const CJK_TEXT = /[\t\n\r -~‐-…\u3000-\u30FF\u4E00-\u9FFF\uFF01-\uFF9F]/g;
const CJK_SIGNS = /[\n、。，\u3041-\u30FF]/g;

const utf8 = new TextDecoder();

/** Reads UTF-8, UTF-16 or Windows-1252, without its byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  const wide = wideEncoding(bytes);
  if (wide) return new TextDecoder(wide).decode(bytes);
  const text = utf8.decode(bytes);
  if (!text.includes('\uFFFD') || isUtf8(bytes, text)) return text;
  return new TextDecoder('windows-1252')
    .decode(bytes)
    .replace(/[\x80-\x9F]/g, (char) => WINDOWS_1252.charAt(char.charCodeAt(0) - 0x80));
}

/**
 * Without a byte order mark, UTF-16 shows by the zeros on one side of its ASCII characters.
 * Chinese and Japanese have too few of those, and show by reading well.
 */
function wideEncoding(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const sample = bytes.subarray(0, SAMPLE);
  if (bytes.length % 2 === 1) return undefined;
  const narrow = utf8.decode(sample);
  if (!narrow.includes('\uFFFD') && !sample.some((byte) => byte < 9)) return undefined;
  const cjk = ['utf-16le', 'utf-16be'].find((name) => isCjk(new TextDecoder(name).decode(sample)));
  if (cjk) return cjk;
  const zerosAt = (side: number) => sample.filter((byte, i) => byte === 0 && i % 2 === side).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.abs(odd - even) < Math.max(2, sample.length / 20)) return undefined;
  return odd > even ? 'utf-16le' : 'utf-16be';
}

function isCjk(text: string): boolean {
  const share = (pattern: RegExp) => (text.match(pattern)?.length ?? 0) / text.length;
  return share(CJK_TEXT) >= 0.95 && share(CJK_SIGNS) >= 0.02;
}

/** Windows-1252 text hardly ever forms valid sequences, so mostly valid ones mean damaged UTF-8. */
function isUtf8(bytes: Uint8Array, text: string): boolean {
  if (bytes[0] === 0xef && bytes[1] === 0xbb) return true;
  const written = bytes.filter((byte, i) => byte === 0xef && bytes[i + 2] === 0xbd).length;
  const damaged = text.split('\uFFFD').length - 1 - written;
  return damaged <= text.replace(/[^\u0080-\uFFFC]/g, '').length;
}

/** Whether decoded text is really some other data. A stray control character does not make it so. */
export function isBinary(text: string): boolean {
  const length = Math.min(text.length, SAMPLE);
  let controls = 0;
  for (let i = 0; i < length; i++) {
    const code = text.charCodeAt(i);
    // Tabs, line ends and the escapes of pasted terminal output are text.
    if (code < 9 || (code > 13 && code < 27)) controls++;
  }
  return controls > Math.max(2, length / 50);
}
