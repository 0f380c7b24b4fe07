import type { DataAdapter } from 'obsidian';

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
