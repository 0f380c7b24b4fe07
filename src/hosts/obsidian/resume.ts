import * as z from 'zod';
import { RoomWikiError } from '../../errors';
import { hasPendingJobs } from '../../llm/jobs/record';
import type { BuildReport } from '../../reports';
import { parseJson } from '../../util/json';
import { LOCKED_RETRY_MS } from '../../wiki/commit/lock';
import type { Order } from './builder';
import type { Context } from './context';
import { ensureKey } from './dialogs/key';
import { showSummary } from './status';

/** The part of an order that outlives a restart. */
const keptOrderSchema = z.object({
  scope: z.object({ rooms: z.array(z.string()) }).optional(),
  rebuild: z.boolean().optional(),
  confirmRemoval: z.boolean().optional(),
});

/** Keeps the order while its batch jobs are pending, so that a restart finishes it and no more. */
export async function buildResumably(context: Context, order: Order): Promise<BuildReport> {
  const { host, builder, preferences } = context;
  preferences.saveOnDevice('last-build', JSON.stringify(keptOrderSchema.parse(order)));
  try {
    return await builder.build(order);
  } finally {
    if (!(await hasPendingJobs(host.store))) preferences.saveOnDevice('last-build', undefined);
  }
}

/** Finishes the build whose batch jobs were pending when Obsidian closed. */
export async function resumeJobs(context: Context): Promise<void> {
  const { host, builder, preferences, unloaded } = context;
  while (!unloaded.aborted && preferences.settings.model && (await hasPendingJobs(host.store))) {
    try {
      return await builder.next((signal) => resume(context, signal));
    } catch (error) {
      // After a quick restart, the lock of the build that was cut off has yet to expire.
      if (!(error instanceof RoomWikiError && error.code === 'locked')) throw error;
      await host.clock.sleep(LOCKED_RETRY_MS, unloaded);
    }
  }
}

async function resume(context: Context, signal: AbortSignal): Promise<void> {
  const { app, preferences, unloaded } = context;
  // With no order, the jobs are the command line's or another device's, and their scope is unknown.
  const order = keptOrderSchema.safeParse(parseJson(preferences.onDevice('last-build') ?? '')).data;
  if (!order || !(await ensureKey(context, signal))) return;
  // Whatever the setting says now, nobody has agreed to the full price.
  const settings = { ...preferences.settings, batchApi: true };
  const report = await buildResumably(context, { ...order, settings, signal });
  if (!unloaded.aborted) showSummary(app, report);
}
