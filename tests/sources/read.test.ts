import { inWords } from '../../src/messages/message';
import { parseNote } from '../../src/sources/parse';
import { MAX_TEXT_BYTES } from '../../src/sources/extract/extractor';
import { MAX_NOTES, readVault } from '../../src/sources/read';
import { memoryHost } from '../support/memory-host';

const OPTIONS = { wikiFolder: 'Wiki', exclusions: [], roomDepth: 0, contextProperties: [] };
const PAGE = '---\r\nroom-wiki-id: abc\r\n---\r\nOurs';

function read(files, options = {}, overrides = {}) {
  const host = memoryHost(files);
  Object.assign(host.files, overrides);
  return readVault(host, { ...OPTIONS, ...options });
}

const pathsOf = (list) => list.map((file) => file.path);

async function kindOf(content, path = 'A/n.md') {
  const vault = await read({ [path]: content });
  if (vault.optedOut.has(path)) return 'opted out';
  return vault.pages.length ? 'page' : vault.notes.length ? 'note' : vault.skipped[0].reason;
}

const CLEAN = '---\ntags: [thé]\n---\n# Café\n\n“5 €” – naïve\n\n|a|\n|-|\n|1|\n';

test.each([
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['no final newline', CLEAN.trimEnd()],
])('a note with %s reads as the clean note does', async (_, content) => {
  const [file] = (await read({ 'n.md': content })).notes;
  expect(file.parse()).toEqual(parseNote('n.md', CLEAN));
  expect(file.parse()).toMatchObject({ hash: file.hash, title: 'Café', tags: ['thé'] });
  expect(file.parse().passages).toMatchObject([{ text: '“5 €” – naïve' }, { kind: 'table' }]);
});

describe('rooms', () => {
  const files = { 'top.md': 'x', 'B/Log/n.md': 'x', 'A/Log/n.md': 'x', 'J/2026/03/14.md': 'x' };

  test.each([
    [0, ['A/Log', 'B/Log', 'J/2026/03', '']],
    [1, ['A', 'B', 'J', '']],
    [2, ['A/Log', 'B/Log', 'J/2026', '']],
  ])('at depth %i', async (roomDepth, rooms) => {
    const { notes } = await read(files, { roomDepth });
    expect(notes.map((note) => note.room)).toEqual(rooms);
    expect(notes.map((note) => note.parse().room)).toEqual(rooms);
  });

  test('a flat vault is one room, and tiny folders can share one', async () => {
    const many = (count, path) =>
      Object.fromEntries(Array.from({ length: count }, (_, i) => [path(i), 'a duplicate']));
    const files = { ...many(2000, (i) => `${i}.md`), ...many(300, (i) => `P/${i}/index.md`) };
    const rooms = async (roomDepth) => (await read(files, { roomDepth })).notes.map((n) => n.room);
    expect(new Set(await rooms(0)).size).toBe(301);
    expect((await rooms(1)).sort()).toEqual([...Array(2000).fill(''), ...Array(300).fill('P')]);
  });
});

test('any name makes a note with that title', async () => {
  const names = ['🌱', 'ملاحظة', 'v1.2.', 'a', 'A', 'CON', 'a:b*?"<>|#^[]', 'x'.repeat(250)].sort();
  const { notes } = await read(Object.fromEntries(names.map((name) => [`R/${name}.md`, 'x'])));
  expect(notes.map((note) => note.parse().title).sort()).toEqual(names);
  expect(parseNote('Cafe\u0301.MD', 'x').title).toBe('Café');
});

describe('opting out', () => {
  test.each([
    ...['wiki: false', 'Wiki: False', 'WIKI: "no"', "'wiki' : 'off'", 'wiki: 0', 'wiki:false'],
    ...['wiki: false # private', 'wiki:\n  - false', 'wiki: [false]', '{a: 1, wiki: false}'],
    ...['title: a: [\nwiki: false', 'wiki: true\nwiki: false', '  a: 1\n  wiki: false'],
    ...['a: b: c\n\twiki: false', 'wiki:\u00A0false'],
    ...['wiki: “false”', 'wiki: false;', 'wiki: false\u00A0', '\u00A0wiki: false'],
  ])('by %j', async (yaml) => expect(await kindOf(`---\n${yaml}\n---\nx`)).toBe('opted out'));

  test.each([
    '---\ntitle: "Open\nwiki: false\n---\nx',
    '---\ntags:\n\twiki: false\n---\nx',
    '---\ntitle: Plans:\n  wiki: false\n---\nx',
    '---\nwiki: true\ntags:\n wiki: false\nb: [\n---\nx',
    '---\ntags:\n  wiki: false\n\nUnclosed',
    '---\nwiki: false---\nx',
  ])('in broken front matter, which would be sent as text: %j', async (text) => {
    expect(parseNote('n.md', text).passages[0].text).toContain('wiki: false');
    expect(await kindOf(text)).toBe('opted out');
  });

  test.each([
    '---\nwiki: false\n\nUnclosed',
    '\n---\nwiki: false\n---\nx',
    '---\rwiki: false\r---\rx',
  ])('in odd front matter, case %#', async (text) => expect(await kindOf(text)).toBe('opted out'));

  test.each([
    '---\nwiki: true\n---\nx',
    '---\nwiki: no idea yet\n---\nx',
    '---\nwiki: no.wikipedia.org\n---\nx',
    '---\nmy-wiki: false\n---\nx',
    '---\nlinks:\n  wiki: false\n---\nx',
    '---\na: 1\n---\nwiki: false',
    '---\n\n```yaml\nwiki: false\nroom-wiki-id: x\n```',
  ])('not by %j', async (text) => expect(await kindOf(text)).toBe('note'));

  test("by a saved exclusion or Obsidian's, and can still be peeked at", async () => {
    const vault = await read(
      { 'Diary/a.md': 'Dear diary', 'Diary 2/b.md': 'x', 'Old/c.md': '' },
      { exclusions: ['Diary'] },
      { excludedByObsidian: async () => ['Old/'] },
    );
    expect([...vault.optedOut]).toEqual(['Diary/a.md', 'Old/c.md']);
    expect(pathsOf(vault.notes)).toEqual(['Diary 2/b.md']);
    expect(await vault.peek('Diary/a.md')).toMatchObject({ passages: [{ text: 'Dear diary' }] });
    expect(await vault.peek('Gone.md')).toBeUndefined();
  });

  test.each([
    ['![[My secret#Plan]]', '[[D/My secret#Plan|My secret > Plan]]'],
    ['![a](D/My%20secret.md)', '[[D/My secret|a]]'],
  ])('turns %s into a link, and counts as a change', async (embed, link) => {
    const files = { 'n.md': embed, 'D/My secret.md': 'x' };
    const before = (await read(files)).notes.at(-1);
    const [after] = (await read(files, { exclusions: ['D'] })).notes;
    expect(after.parse().passages[0].text).toBe(link);
    expect(after.hash).not.toBe(before.hash);
    expect(after.parse().passages[0].hash).not.toBe(before.parse().passages[0].hash);
  });
});

describe('our pages', () => {
  test('are known anywhere, as they are on disk, and no link leads to them', async () => {
    const files = { 'Old/p.md': PAGE, 'Templates/q.md': PAGE, 'Wiki/r.md': PAGE };
    const vault = await read(files, { exclusions: ['Old'] });
    expect(vault.pages).toEqual(Object.keys(files).map((path) => ({ path, text: PAGE })));
    expect([vault.notes, vault.skipped, [...vault.optedOut]]).toEqual([[], [], []]);
    expect(vault.resolve('r', 'n.md')).toBeUndefined();
  });

  test.each(['---\na: [\nroom-wiki-id: x\n---\n', '---\n"room-wiki-id": x\n\nUnclosed'])(
    'are known in %j',
    async (text) => expect(await kindOf(text)).toBe('page'),
  );
});

describe('skipping', () => {
  test.each([
    ['in-wiki-folder', 'wiki/Mine.md', 'x'],
    ['note', 'Wikis/Mine.md', 'x'],
    ['empty', 'n.md', ' \r\n'],
    [
      'binary',
      'n.md',
      String.fromCharCode(...Array.from({ length: 999 }, (_, i) => (i * 37) % 256)),
    ],
    ['binary', 'n.md', '\0'.repeat(4096)],
    ['note', 'n.md', '\x1b[31mred\x1b[0m \x1b[1mbold\x1b[0m \0'],
    ['drawing', 'a.excalidraw.md', 'x'],
    ['drawing', 'a.md', '---\n\nexcalidraw-plugin: parsed\n---\nx'],
    ['template', 'Templates/Day.md', 'x'],
    ['template', 'Meta/99 _templates/Sub/Day.md', 'x'],
    ['template', 'n.md', '---\ndate: {{date:YYYY}}\n---\n# {{title}}\n\n## Tasks\n- [ ] \nMood:'],
    ['template', 'n.md', '<%*\nconst a = `${tp.file.title}`;\n%>\n# <% a %>'],
    ['template', 'Meeting template.md', 'Held on <% tp.date.now() %> with\n\t- '],
    ['template', 'Meta/Templates/Daily.md', '# {{date}}\n\nWrite down what went well.'],
    ['template', 'Meta/Templates/Call.md', '## Agenda\n\n- [ ] \n\nWho:'],
    ['note', 'cpp/templates/SFINAE.md', 'SFINAE is a rule. `enable_if`'],
    ['note', 'rails/03 Templates/ERB.md', 'Print with `<%= name %>`.'],
    ['note', 'Templates/Generic.md', '---\nwiki: true\n---\nx'],
    ['note', 'Email templates that work/n.md', 'x'],
    ['note', 'ERB template.md', '```erb\n<%= link %>\n```'],
    ['note', 'n.md', '# ERB\n\n    <%= link %>'],
    ['note', 'n.md', '`<% tp.date.now() %>`'],
    ['note', 'n.md', '# {{date}}\nBought rye. <% tp.file.cursor() %>'],
  ])('%s: %s, case %#', async (kind, path, content) => {
    expect(await kindOf(content, path)).toBe(kind);
  });

  test('a Kanban board is a note without its settings', async () => {
    const board =
      '---\n\nkanban-plugin: board\n\n---\n\n## Doing\n\n- [ ] Bake\n\n\n%% kanban:settings\n```\n{"kanban-plugin":"board"}\n```\n%%';
    const [note] = (await read({ 'Board.md': board })).notes;
    expect(note.parse().passages).toMatchObject([{ headings: ['Doing'], text: '- [ ] Bake' }]);
  });

  test('attachments are link targets and nothing more', async () => {
    const vault = await read({ 'a.png': 'x', 'b.canvas': '{}', '.trash/c.md': 'x' });
    expect([vault.notes, vault.skipped, [...vault.paths]]).toEqual([[], [], ['a.png', 'b.canvas']]);
    expect(vault.resolve('a.png', 'n.md')).toBe('a.png');
  });

  test('what cannot be read is named, and the rest is read', async () => {
    const sizes = { 'big.md': MAX_TEXT_BYTES + 1, 'gone.md': 1, 'locked.md': 1, 'ok.md': 1 };
    const files = Object.entries(sizes).map(([path, size]) => ({ path, size }));
    const list = async () => ({ files, unreadableFolders: ['Shut'] });
    const readFile = async (path) => {
      if (path === 'locked.md') throw new Error('permission denied');
      return path === 'gone.md' ? undefined : 'x';
    };
    const vault = await read({}, {}, { list, read: readFile });
    expect(pathsOf(vault.notes)).toEqual(['ok.md']);
    expect(inWords(vault.skipped)).toEqual([
      { path: 'Shut', reason: 'unreadable', detail: 'the folder cannot be listed' },
      { path: 'big.md', reason: 'past-limit', detail: 'larger than 20 MB' },
      { path: 'locked.md', reason: 'unreadable', detail: 'permission denied' },
    ]);
  });

  test('too many notes are refused before any is read', async () => {
    const files = Array.from({ length: MAX_NOTES + 1 }, (_, i) => ({ path: `${i}.md`, size: 1 }));
    const overrides = { list: async () => ({ files, unreadableFolders: [] }), read: jest.fn() };
    await expect(read({}, {}, overrides)).rejects.toMatchObject({
      code: 'limit',
      message: expect.stringContaining('100001 notes'),
    });
    expect(overrides.read).not.toHaveBeenCalled();
  });
});

test("a note's hash follows its text and the properties sent along, not its name", async () => {
  const hashOf = async (path, text, options = {}) =>
    (await read({ [path]: text }, options)).notes[0].hash;
  const base = await hashOf('a.md', 'x');
  expect(await hashOf('B/b.md', 'x')).toBe(base);
  expect(await hashOf('a.md', 'y')).not.toBe(base);
  expect(await hashOf('a.md', 'x', { contextProperties: ['by'] })).not.toBe(base);
});
