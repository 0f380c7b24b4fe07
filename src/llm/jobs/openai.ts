import * as z from 'zod';
import { count, expectShape } from '../apis/api';
import { openAiApi, viaClient } from '../apis/openai';
import type { Outcome } from '../exchange';
import { failedWith } from '../faults';
import type { Wire } from '../wire';
import { CLOCK_SKEW_MS, EXPIRED, linesOf, type Protocol, unlessGone } from './protocol';
import type { Job } from './record';

const ENDPOINT = '/v1/chat/completions';
const ENDED = ['completed', 'failed', 'expired', 'cancelled'];

const identified = z.object({ id: z.string() });
const errorSchema = z.object({ code: z.string().nullish(), message: z.string().nullish() });
const batchSchema = z.object({
  id: z.string(),
  status: z.string(),
  created_at: count,
  input_file_id: z.string().nullish(),
  output_file_id: z.string().nullish(),
  error_file_id: z.string().nullish(),
  errors: z.object({ data: z.array(errorSchema).nullish() }).nullish(),
  request_counts: z.object({ completed: count, failed: count }).nullish(),
});
const batchPage = z.object({ data: z.array(batchSchema), has_more: z.boolean().catch(false) });
const filePage = z.object({ data: z.array(identified.extend({ filename: z.string() })) });
const resultLine = z.object({
  custom_id: z.string(),
  response: z.object({ status_code: z.number(), body: z.unknown() }).nullish(),
  error: errorSchema.nullish(),
});

export const openAiJobs: Protocol = {
  mostLines: 50_000,
  mostBytes: 200_000_000,

  line: (custom_id, body) => ({ custom_id, method: 'POST', url: ENDPOINT, body }),

  async create(wire, job, lines, uploaded) {
    const file = new File(
      lines.map((line) => `${JSON.stringify(line)}\n`),
      fileName(job),
    );
    const upload = await viaClient(wire, (client) =>
      client.files.create({ file, purpose: 'batch' }),
    );
    const input_file_id = expectShape(identified, upload, wire).id;
    await uploaded(input_file_id);
    const batch = await viaClient(wire, (client) =>
      client.batches.create({ input_file_id, endpoint: ENDPOINT, completion_window: '24h' }),
    );
    return expectShape(identified, batch, wire).id;
  },

  async find(wire, job) {
    // The file is recorded before the job is created, so without one there is no job.
    if (!job.inputFile) return 'absent';
    for (let after: string | undefined; ;) {
      const body = await viaClient(wire, (client) => client.batches.list({ limit: 100, after }));
      const { data, has_more } = expectShape(batchPage, body, wire);
      const ours = data.find((batch) => batch.input_file_id === job.inputFile);
      if (ours) return ours;
      const oldest = data.at(-1);
      if (!has_more || !oldest || oldest.id === after) return 'absent';
      if (oldest.created_at * 1000 < job.created - CLOCK_SKEW_MS) return 'absent';
      after = oldest.id;
    }
  },

  async status(wire, id) {
    const batch = await retrieve(wire, id);
    const error = batch.status === 'failed' ? (batch.errors?.data?.[0] ?? {}) : undefined;
    const queueLimit = /Limit: ([\d,]+) enqueued/.exec(error?.message ?? '')?.[1];
    return {
      started: batch.status !== 'validating',
      ended: ENDED.includes(batch.status),
      done: (batch.request_counts?.completed ?? 0) + (batch.request_counts?.failed ?? 0),
      fault: error && failed(error, wire).fault,
      queueLimit: queueLimit ? Number(queueLimit.replaceAll(',', '')) : undefined,
      async results() {
        const results = new Map<string, Outcome>();
        for (const file of [batch.error_file_id, batch.output_file_id]) {
          if (!file) continue;
          const text = await viaClient(wire, (client) => client.files.content(file));
          for (const line of linesOf(text, resultLine)) {
            if (line.error?.code === 'batch_cancelled') continue;
            results.set(line.custom_id, read(line, wire));
          }
        }
        return results;
      },
    };
  },

  cancel: (wire, id) => viaClient(wire, (client) => client.batches.cancel(id)),

  async remove(wire, job) {
    const batch = job.id ? await unlessGone(retrieve(wire, job.id)) : undefined;
    const input = job.inputFile ?? (await findUpload(wire, job));
    for (const file of [input, batch?.output_file_id, batch?.error_file_id]) {
      if (file) await unlessGone(viaClient(wire, (client) => client.files.delete(file)));
    }
  },
};

function fileName({ tag }: Job): string {
  return `room-wiki-${tag}.jsonl`;
}

async function findUpload(wire: Wire, job: Job): Promise<string | undefined> {
  const body = await viaClient(wire, (client) => client.files.list({ purpose: 'batch' }));
  return expectShape(filePage, body, wire).data.find((file) => file.filename === fileName(job))?.id;
}

async function retrieve(wire: Wire, id: string) {
  const body = await viaClient(wire, (client) => client.batches.retrieve(id));
  return expectShape(batchSchema, body, wire);
}

function read({ response, error }: z.infer<typeof resultLine>, wire: Wire): Outcome {
  if (!response) return error?.code === 'batch_expired' ? EXPIRED : failed(error ?? {}, wire);
  const body = JSON.stringify(response.body ?? {});
  if (response.status_code < 300) return openAiApi.read(body, wire);
  return failedWith(response.status_code, body, wire);
}

/** These errors have no status of their own. */
function failed(error: object, wire: Wire): Outcome {
  const body = JSON.stringify({ error: { message: 'the batch job failed', ...error } });
  return failedWith(200, body, wire);
}
