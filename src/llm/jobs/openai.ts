import * as z from 'zod/mini';
import { anyCount, expectShape } from '../apis/api';
import { type ClientCall, viaClient } from '../apis/client';
import { openAiApi } from '../apis/openai';
import { readWholeReply } from '../apis/reply-reader';
import type { Outcome } from '../call';
import { classifyInnerError } from '../faults';
import type { Transport } from '../transport';
import {
  CLOCK_SKEW_MS,
  DEFAULT_ERROR,
  EXPIRED,
  linesOf,
  type BatchProtocol,
  unlessNotFound,
} from './protocol';
import type { Job } from './record';

const BATCH = { endpoint: '/v1/chat/completions', completion_window: '24h' } as const;
const PURPOSE = 'batch';
const FINAL_STATUSES = ['completed', 'failed', 'expired', 'cancelled'];

const withId = z.object({ id: z.string() });
const errorSchema = z.object({ code: z.nullish(z.string()), message: z.nullish(z.string()) });
const batchSchema = z.object({
  id: z.string(),
  status: z.string(),
  created_at: anyCount,
  input_file_id: z.nullish(z.string()),
  output_file_id: z.nullish(z.string()),
  error_file_id: z.nullish(z.string()),
  errors: z.nullish(z.object({ data: z.nullish(z.array(errorSchema)) })),
  request_counts: z.nullish(z.object({ completed: anyCount, failed: anyCount })),
});
const batchPage = z.object({ data: z.array(batchSchema), has_more: z.catch(z.boolean(), false) });
const filePage = z.object({ data: z.array(z.extend(withId, { filename: z.string() })) });
const resultLine = z.object({
  custom_id: z.string(),
  response: z.nullish(z.object({ status_code: z.number(), body: z.unknown() })),
  error: z.nullish(errorSchema),
});

export const openAiJobs: BatchProtocol = {
  maxLines: 50_000,
  maxBytes: 200_000_000,

  line: (custom_id, body) => ({ custom_id, method: 'POST', url: BATCH.endpoint, body }),

  async create(transport, job, lines, uploaded) {
    const file = new File(
      lines.map((line) => `${JSON.stringify(line)}\n`),
      fileName(job),
    );
    const upload = await call(transport, withId, (api) =>
      api.files.create({ file, purpose: PURPOSE }),
    );
    await uploaded(upload.id);
    const batch = { ...BATCH, input_file_id: upload.id };
    return (await call(transport, withId, (api) => api.batches.create(batch))).id;
  },

  async find(transport, job) {
    // The file is recorded before the job is created, so without one there is no job.
    if (!job.inputFile) return 'absent';
    for (let after: string | undefined; ;) {
      const query = { limit: 100, after };
      const { data, has_more } = await call(transport, batchPage, (api) => api.batches.list(query));
      const ours = data.find((batch) => batch.input_file_id === job.inputFile);
      if (ours) return ours;
      const oldest = data.at(-1);
      if (!has_more || !oldest || oldest.id === after) return 'absent';
      if (oldest.created_at * 1000 < job.created - CLOCK_SKEW_MS) return 'absent';
      after = oldest.id;
    }
  },

  async status(transport, id) {
    const batch = await retrieve(transport, id);
    const error = batch.status === 'failed' ? (batch.errors?.data?.[0] ?? {}) : undefined;
    const queueLimit = /Limit: ([\d,]+) enqueued/.exec(error?.message ?? '')?.[1];
    return {
      started: batch.status !== 'validating',
      ended: FINAL_STATUSES.includes(batch.status),
      done: (batch.request_counts?.completed ?? 0) + (batch.request_counts?.failed ?? 0),
      fault: error && failed(error, transport).fault,
      queueLimit: queueLimit ? Number(queueLimit.replaceAll(',', '')) : undefined,
      async results() {
        const results = new Map<string, Outcome>();
        for (const file of [batch.error_file_id, batch.output_file_id]) {
          if (!file) continue;
          const text = await viaClient(transport, (api) => api.files.content(file));
          for (const line of linesOf(text, resultLine)) {
            if (line.error?.code === 'batch_cancelled') continue;
            results.set(line.custom_id, read(line, transport));
          }
        }
        return results;
      },
    };
  },

  cancel: (transport, id) => viaClient(transport, (api) => api.batches.cancel(id)),

  async remove(transport, job) {
    const batch = job.id ? await unlessNotFound(retrieve(transport, job.id)) : undefined;
    const input = job.inputFile ?? (await findUpload(transport, job));
    for (const file of [input, batch?.output_file_id, batch?.error_file_id]) {
      if (file) await unlessNotFound(viaClient(transport, (api) => api.files.delete(file)));
    }
  },
};

function fileName({ tag }: Job): string {
  return `room-wiki-${tag}.jsonl`;
}

async function call<T>(
  transport: Transport,
  schema: z.ZodMiniType<T>,
  make: ClientCall,
): Promise<T> {
  return expectShape(schema, await viaClient(transport, make), transport);
}

async function findUpload(transport: Transport, job: Job): Promise<string | undefined> {
  const { data } = await call(transport, filePage, (api) => api.files.list({ purpose: PURPOSE }));
  return data.find((file) => file.filename === fileName(job))?.id;
}

function retrieve(transport: Transport, id: string) {
  return call(transport, batchSchema, (api) => api.batches.retrieve(id));
}

function read({ response, error }: z.infer<typeof resultLine>, transport: Transport): Outcome {
  if (!response) return error?.code === 'batch_expired' ? EXPIRED : failed(error ?? {}, transport);
  const { status_code: status, body = {} } = response;
  if (status < 300) return readWholeReply(openAiApi, body, transport);
  return { text: '', fault: classifyInnerError(JSON.stringify(body), transport, status) };
}

/** These errors have no status of their own. */
function failed(error: object, transport: Transport): Outcome {
  const body = JSON.stringify({ error: { ...DEFAULT_ERROR, ...error } });
  return { text: '', fault: classifyInnerError(body, transport) };
}
