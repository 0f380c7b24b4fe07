import * as z from 'zod/mini';
import { type BuildOptions, type BuildReport, parseJson, RoomWikiError } from '../../index';
import { LOCKED_RETRY_MS } from '../auto-update';
import { prepareConsent } from './consent';
import type { PluginContext } from './context';
import { ensureKey } from './dialogs/setup';
import { showSummary } from './status';

/** The options of a build that outlive a restart. */
const savedOptionsSchema = z.object({
  scope: z.optional(z.object({ rooms: z.array(z.string()) })),
  rebuild: z.optional(z.boolean()),
  keepsGrouping: z.optional(z.boolean()),
  confirmRemoval: z.optional(z.boolean()),
});

/** Saves the options while batch jobs are pending, so that a restart finishes that build only. */
export async function buildResumably(
  context: PluginContext,
  options: BuildOptions,
  wiki = context.wiki(),
): Promise<BuildReport> {
  const { builder, preferences } = context;
  preferences.saveOnDevice('last-build', JSON.stringify(savedOptionsSchema.parse(options)));
  try {
    return await builder.build(wiki, options);
  } finally {
    if (!(await wiki.hasPendingJobs())) preferences.saveOnDevice('last-build', undefined);
  }
}

/** Finishes the build whose batch jobs were pending when Obsidian closed. */
export async function resumeJobs(context: PluginContext, retry: () => unknown): Promise<void> {
  const { host, wiki, builder, preferences, unloaded } = context;
  while (!unloaded.aborted && preferences.settings.model && (await wiki().hasPendingJobs())) {
    try {
      return await builder.runWhenIdle((signal) => resume(context, signal, retry));
    } catch (error) {
      // The command line may be building.
      if (!(error instanceof RoomWikiError && error.code === 'locked')) throw error;
      await host.clock.sleep(LOCKED_RETRY_MS, unloaded);
    }
  }
}

async function resume(
  context: PluginContext,
  signal: AbortSignal,
  retry: () => unknown,
): Promise<void> {
  const { preferences, unloaded } = context;
  // Without saved options, the jobs are the command line's or another device's, of unknown scope.
  const options = savedOptionsSchema.safeParse(
    parseJson(preferences.onDevice('last-build') ?? ''),
  ).data;
  if (!options || !(await ensureKey(context, signal))) return;
  await prepareConsent(context);
  // Whatever the setting says now, nobody has agreed to the full price.
  const wiki = context.wiki({ batchApi: true });
  const report = await buildResumably(context, { ...options, signal }, wiki);
  if (!unloaded.aborted) showSummary(context, report, retry);
}
