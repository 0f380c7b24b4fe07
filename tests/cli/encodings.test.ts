import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encode } from 'iconv-lite';
import { nodeHost } from '../../src/hosts/node/host';
import { readVault } from '../../src/sources/read';

const folder = mkdtempSync(join(tmpdir(), 'room-wiki-encodings-'));
const host = nodeHost(folder);
const save = (content) => writeFileSync(join(folder, 'n.md'), content);
afterAll(() => rmSync(folder, { recursive: true }));

const CAFE = '---\ntags: [thé]\n---\n# Café\n\n“5 €” – naïve\n\n|a|\n|-|\n|1|\n';
const JAPANESE = '東京の会議は三月に開かれた。予算は五万円です。\n';
const CHINESE = '会议在周一举行，预算是三千元。';

test.each([
  ...['utf-8', 'utf-16le', 'utf-16be'].flatMap((encoding) => [
    [encoding, `\uFEFF${CAFE}`],
    ...[CAFE, JAPANESE, CHINESE, '一月一日、最初の一言。\n'].map((text) => [encoding, text]),
  ]),
  ['windows-1252', 'Réunion à Genève : le café était “très” bon – 5 €.'],
  ['windows-1252', 'The café opens at nine.'],
  ['windows-1251', 'Встреча прошла в марте, бюджет утвердили.'],
  ['windows-1250', 'Spotkanie odbyło się w środę, a budżet został zatwierdzony.'],
  ['gbk', CHINESE],
  ['shift_jis', JAPANESE],
  ['euc-kr', '회의는 월요일에 열렸고 예산은 삼만 원입니다.'],
])('reads %s: %j', async (encoding, text) => {
  save(encode(text, encoding));
  expect(await host.files.read('n.md')).toBe(text.replace('\uFEFF', ''));
});

test.each([
  ['a replacement character', 'a \uFFFD b'],
  ['the escapes of another encoding', 'a ~{<:Ky2;S{#,~} b'],
  ['the opening of a picture', 'BM is short for bookmark.\0'],
  ['its first accent far down', `${'x '.repeat(150_000)}é`],
])('UTF-8 with %s stays UTF-8', async (_, text) => {
  save(text);
  expect(await host.files.read('n.md')).toBe(text);
});

test('UTF-8 that is cut short stays UTF-8', async () => {
  save(Buffer.from('naïve 種').subarray(0, -1));
  expect(await host.files.read('n.md')).toBe('naïve \uFFFD');
});

test.each([
  ['binary', Buffer.from(Array.from({ length: 999 }, (_, i) => (i * 37) % 256))],
  ['binary', Buffer.alloc(4096)],
  ['unreadable', encode('きょうはいいてんきです。', 'utf-16le')],
])('a file in no encoding that can be told is skipped as %s', async (reason, bytes) => {
  save(bytes);
  const options = { wikiFolder: 'Wiki', exclusions: [], roomDepth: 0, contextProperties: [] };
  expect(await readVault(host, options)).toMatchObject({ notes: [], skipped: [{ reason }] });
});

test('a write expects the text as it was read, in any encoding', async () => {
  save(encode(CAFE, 'utf-16'));
  expect(await host.files.write('n.md', 'new', 'other')).toBe(false);
  expect(await host.files.write('n.md', 'new', CAFE)).toBe(true);
  expect(readFileSync(join(folder, 'n.md'), 'utf8')).toBe('new');
});
