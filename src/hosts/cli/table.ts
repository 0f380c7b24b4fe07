/** Aligns the first column to the left, and the others to the right. */
export function table(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, i) => (widths[i] = Math.max(widths[i] ?? 0, cell.length)));
  }
  const pad = (cell: string, i: number) => cell[i === 0 ? 'padEnd' : 'padStart'](widths[i] ?? 0);
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}
