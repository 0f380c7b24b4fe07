import * as z from 'zod/mini';
import { sum } from '../../util/lists';
import { anthropicApi, callAnthropic } from '../apis/anthropic';
import { anyCount, expectShape } from '../apis/api';
import { readWholeReply } from '../apis/reply-reader';
import type { Outcome } from '../call';
import { classifyInnerError } from '../faults';
import type { Transport } from '../transport';
import { CLOCK_SKEW_MS, DEFAULT_ERROR, EXPIRED, linesOf, type BatchProtocol } from './protocol';

const BATCHES = '/messages/batches';

const batchSchema = z.object({
  id: z.string(),
  processing_status: z.string(),
  created_at: z.catch(z.string(), ''),
  request_counts: z.record(z.string(), anyCount),
});
const batchPage = z.object({ data: z.array(batchSchema), has_more: z.catch(z.boolean(), false) });
const resultLine = z.object({
  custom_id: z.string(),
  result: z.object({
    type: z.string(),
    message: z.optional(z.unknown()),
    error: z.optional(z.unknown()),
  }),
});

export const anthropicJobs: BatchProtocol = {
  maxLines: 100_000,
  maxBytes: 256_000_000,

  line: (custom_id, params) => ({ custom_id, params }),

  create: async (transport, _job, requests) =>
    (await callBatch(transport, 'POST', BATCHES, { requests })).id,

  /** Anthropic's jobs carry no label. One of our size and time is ours if its results are. */
  async find(transport, job) {
    let undecided = false;
    for (let after = '', more = true; more;) {
      const body = await callAnthropic(transport, 'GET', `${BATCHES}?limit=100${after}`);
      const page = expectShape(batchPage, body, transport);
      // A time that cannot be read counts as recent.
      const recent = page.data.filter(
        (it) => !(Date.parse(it.created_at) < job.created - CLOCK_SKEW_MS),
      );
      for (const batch of recent.filter((it) => sizeOf(it) === job.size)) {
        if (batch.processing_status !== 'ended') undecided = true;
        else if ((await resultLines(transport, batch.id)).some((it) => it.custom_id in job.lines)) {
          return batch;
        }
      }
      const next = `&after_id=${encodeURIComponent(page.data.at(-1)?.id ?? '')}`;
      more = page.has_more && recent.length === page.data.length && next !== after;
      after = next;
    }
    return undecided ? 'undecided' : 'absent';
  },

  async status(transport, id) {
    const batch = await callBatch(transport, 'GET', pathOf(id));
    return {
      started: true,
      ended: batch.processing_status === 'ended',
      done: sizeOf(batch) - (batch.request_counts.processing ?? 0),
      async results() {
        const lines = (await resultLines(transport, id)).filter(
          (it) => it.result.type !== 'canceled',
        );
        return new Map(lines.map((line) => [line.custom_id, read(line, transport)]));
      },
    };
  },

  cancel: (transport, id) => callAnthropic(transport, 'POST', `${pathOf(id)}/cancel`),

  async remove(transport, { id }) {
    if (id) await callAnthropic(transport, 'DELETE', pathOf(id));
  },
};

async function callBatch(transport: Transport, method: string, path: string, body?: object) {
  return expectShape(batchSchema, await callAnthropic(transport, method, path, body), transport);
}

function pathOf(id: string): string {
  return `${BATCHES}/${encodeURIComponent(id)}`;
}

function sizeOf(batch: z.infer<typeof batchSchema>): number {
  return sum(Object.values(batch.request_counts), (lines) => lines);
}

/** This is the job's `results_url`, built here so that the key goes to no other host. */
async function resultLines(transport: Transport, id: string) {
  return linesOf(await callAnthropic(transport, 'GET', `${pathOf(id)}/results`), resultLine);
}

function read({ result }: z.infer<typeof resultLine>, transport: Transport): Outcome {
  if (result.type === 'expired') return EXPIRED;
  if (result.type === 'succeeded') return readWholeReply(anthropicApi, result.message, transport);
  const body = JSON.stringify(result.error ?? DEFAULT_ERROR);
  return { text: '', fault: classifyInnerError(body, transport) };
}
