import { progressText } from '../../src/hosts/cli/commands/build';
import { alignColumns, Terminal } from '../../src/hosts/cli/terminal';
import { recordingIo } from './support';

const HOSTILE = 'a\x1b]0;title\x07b\x9b2Jc\rd\u202ee\x7f';

test('control characters never reach the terminal', () => {
  const io = recordingIo();
  const terminal = new Terminal(io, false);
  terminal.result({}, [HOSTILE, '\tй\r\n日本']);
  terminal.remark(HOSTILE);
  expect(io.stdout.text).toBe('a�]0;title�b�2Jc�d�e�\n\tй\n日本\n');
  expect(io.stderr.text).toBe('a�]0;title�b�2Jc�d�e�\n');
});

test('JSON escapes them, and so keeps the value', () => {
  const io = recordingIo();
  new Terminal(io, true).result({ text: HOSTILE }, ['not this']);
  expect(io.stdout.text).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(io.stdout.text)).toEqual({ text: HOSTILE });
});

test('a status fits one line, and gives way to the next output', () => {
  const io = recordingIo({ isTTY: true });
  io.stderr.columns = 8;
  const terminal = new Terminal(io, false);
  terminal.status('a\n日本語です');
  terminal.remark('done');
  expect(io.stderr.text).toBe('\r\x1b[Ka 日本\r\x1b[Kdone\n');
});

test('columns line up by the width that a terminal gives them', () => {
  const rows = [
    ['日本語', '1'],
    ['e\u0301', '20'],
  ];
  expect(alignColumns(rows)).toEqual(['日本語   1', 'e\u0301       20']);
});

test.each([{}, { isTTY: true, env: { TERM: 'dumb' } }])('%j gets no status', (options) => {
  const io = recordingIo(options);
  new Terminal(io, false).status('working');
  expect(io.stderr.text).toBe('');
});

test('progress shows a bar, or the state of a batch job', () => {
  const rooms = [
    { room: 'Baking', state: 'building' },
    { room: 'Garden', state: 'done' },
  ];
  const line = (more) =>
    progressText({ phase: 'building', rooms, done: 0.5, requests: 3, ...more });
  const job = (state) => line({ phase: 'waiting', job: { state, done: 2, total: 9 } });
  expect(line({ secondsLeft: 130 })).toBe(
    '██████████░░░░░░░░░░ 50% · 3 requests · about 2 min left · Baking',
  );
  expect(job('submitted')).toContain('submitted (9 requests)');
  expect(job('in-progress')).toContain('in progress (2 of 9)');
  expect(job('completed')).toContain('completed');
});
