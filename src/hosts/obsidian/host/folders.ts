import type { DataAdapter } from 'obsidian';

/** The folders above a path, innermost first. */
export function foldersAbove(path: string): string[] {
  const names = path.split('/');
  return names.slice(1).map((_, level) => names.slice(0, -1 - level).join('/'));
}

/** Runs `create`, which throws if the path is taken. Returns false if it was, also by a race. */
export async function ifFree(
  adapter: DataAdapter,
  path: string,
  create: () => Promise<unknown>,
): Promise<boolean> {
  if (await adapter.exists(path)) return false;
  try {
    await create();
    return true;
  } catch (error) {
    if (/already exists/i.test(String(error))) return false;
    throw error;
  }
}
