import stringWidth from 'string-width';
import { jsonWithEscapes } from '../../index';

/** All that the CLI knows of its process. Tests supply their own. */
export interface Io {
  env: Record<string, string | undefined>;
  cwd: string;
  /** The folder that holds main.js, manifest.json and styles.css. */
  packageFolder: string;
  stdout: Stream;
  stderr: Stream;
  /** Puts a question to the user. Unset unless they are at a terminal. Ctrl-C aborts `signal`. */
  ask?: (question: string) => Promise<string>;
  /** Aborts on Ctrl-C, or with the reason `'detach'` when the process is told to end. */
  signal: AbortSignal;
}

interface Stream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/** What a terminal would obey: control characters but tab and newline, and overrides of direction. */
const CONTROLS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

const CLEAR_LINE = '\r\x1b[K';

const SGR = { bold: 1, red: 31, green: 32 };

export interface Painted {
  text: string;
  colour?: keyof typeof SGR;
}

export type Line = string | Painted[];

/** All output goes through here, so that no note or reply can send the terminal a command. */
export class Terminal {
  private statusShown = '';

  constructor(
    private readonly io: Pick<Io, 'stdout' | 'stderr' | 'env'>,
    private readonly json: boolean,
  ) {}

  /** Whether a person is watching. */
  get isLive(): boolean {
    return this.io.stderr.isTTY === true && this.io.env.TERM !== 'dumb';
  }

  /** A command's result: the value as one line of JSON, or the lines for people. */
  result(value: unknown, lines: Line[]): void {
    this.status('');
    const shown = this.json ? [jsonWithEscapes(value, CONTROLS)] : lines;
    this.io.stdout.write(`${shown.map((line) => this.paint(line)).join('\n')}\n`);
  }

  private paint(line: Line): string {
    if (typeof line === 'string') return printable(line);
    const { stdout, env } = this.io;
    const hasColour = stdout.isTTY === true && env.TERM !== 'dumb' && !env.NO_COLOR;
    const painted = line.map(({ text, colour }) =>
      colour && hasColour ? `\x1b[${SGR[colour]}m${printable(text)}\x1b[0m` : printable(text),
    );
    return painted.join('');
  }

  remark(text: string): void {
    this.status('');
    this.io.stderr.write(`${printable(text)}\n`);
  }

  error(code: string, message: string): void {
    this.remark(`room-wiki: ${message}`);
    if (this.json) this.result({ error: { code, message } }, []);
  }

  /** A line that the next output replaces. Only a live terminal gets it. */
  status(text: string): void {
    if (!this.isLive) return;
    const width = (this.io.stderr.columns || 80) - 1;
    const line = truncate(printable(text).replace(/\s/g, ' '), width);
    if (line === this.statusShown) return;
    this.statusShown = line;
    this.io.stderr.write(CLEAR_LINE + line);
  }
}

export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(CONTROLS, '\uFFFD');
}

/** Cuts a line to the terminal's columns, since one that wraps cannot be redrawn. */
function truncate(text: string, width: number): string {
  const characters = Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
  const cut = characters.findIndex((character) => (width -= stringWidth(character)) < 0);
  return cut < 0 ? text : characters.slice(0, cut).join('');
}

/** Aligns the first column to the left, and the others to the right. */
export function alignColumns(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, i) => (widths[i] = Math.max(widths[i] ?? 0, stringWidth(cell))));
  }
  const pad = (cell: string, i: number) => {
    const space = ' '.repeat((widths[i] ?? 0) - stringWidth(cell));
    return i === 0 ? cell + space : space + cell;
  };
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}
