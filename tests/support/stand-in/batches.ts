import type { Vendor } from './chat';
import type { Incoming, Outgoing } from './listen';

export interface StandInJob {
  id: string;
  vendor: Vendor;
  lines: { id: string; body: any }[];
  created: number;
  polls: number;
  state: 'running' | 'cancelling' | 'completed' | 'expired' | 'cancelled' | 'failed';
  /** How many of its lines it gets through. */
  reach: number;
  error?: object;
  inputFile?: string;
  outputFile?: string;
  errorFile?: string;
  results?: string;
  deleted?: true;
}

const notFound = {
  status: 404,
  body: { error: { type: 'not_found_error', message: 'No such object.' } },
};

/** OpenAI's Batch API and Anthropic's Message Batches. Results come back in reverse order. */
export class Batches {
  jobs: StandInJob[] = [];
  files = new Map<string, { filename: string; text: string }>();
  /** A job ends when it is asked about for this many times. */
  pollsNeeded = 1;
  /** Lets a test set a new job's `reach` or `error`. */
  onCreate?: (job: StandInJob, index: number) => void;
  /** Lets a test damage a job's result lines. */
  onResults?: (lines: string[], job: StandInJob) => string[];
  private fileCount = 0;

  constructor(private run: (vendor: Vendor, body) => Outgoing) {}

  async respond(request: Incoming): Promise<Outgoing | undefined> {
    const { method, body } = request;
    const route = /^\/v1\/(files|batches|messages\/batches)(?:\/([^/?]+))?(?:\/(\w+))?/.exec(
      request.path,
    );
    if (!route) return undefined;
    const [, kind, id, action] = route;
    if (kind === 'files') return this.respondOnFiles(request, id, action);
    const vendor = kind === 'batches' ? 'openai' : 'anthropic';
    const jobs = this.jobs.filter((job) => job.vendor === vendor && !job.deleted);
    if (!id && method === 'POST') return this.create(vendor, body);
    if (!id) {
      for (const job of jobs) this.advance(job);
      return { body: { data: jobs.reverse().map(describe), has_more: false } };
    }
    const job = jobs.find((it) => it.id === id);
    if (!job) return notFound;
    if (action === 'results') return job.results === undefined ? notFound : { body: job.results };
    if (action === 'cancel' && job.state === 'running') job.state = 'cancelling';
    else if (method === 'DELETE') job.deleted = true;
    else this.advance(job);
    return { body: describe(job) };
  }

  private async respondOnFiles({ method, text, headers }: Incoming, id?: string, action?: string) {
    if (id) {
      const file = this.files.get(id);
      if (!file) return notFound;
      if (method === 'DELETE') this.files.delete(id);
      return { body: action === 'content' ? file.text : { id, deleted: method === 'DELETE' } };
    }
    if (method === 'GET') {
      return { body: { data: [...this.files].map(([id, { filename }]) => ({ id, filename })) } };
    }
    const form = await new Response(text, {
      headers: { 'content-type': headers['content-type'] },
    }).formData();
    const file = form.get('file') as File;
    if (form.get('purpose') !== 'batch' || !file.name.endsWith('.jsonl'))
      return invalid('Not a batch file.');
    return { body: { id: this.addFile(file.name, await file.text()), object: 'file' } };
  }

  private addFile(filename: string, text: string): string {
    const id = `file-${++this.fileCount}`;
    this.files.set(id, { filename, text });
    return id;
  }

  private create(vendor: Vendor, body): Outgoing {
    const given =
      body.requests ??
      this.files
        .get(body.input_file_id)!
        .text.trim()
        .split('\n')
        .map((line) => JSON.parse(line));
    const lines = given.map((line) => ({ id: line.custom_id, body: line.body ?? line.params }));
    const ids = new Set(lines.map(({ id }) => id).filter((id) => /^[\w-]{1,64}$/.test(id)));
    if (ids.size !== lines.length) return invalid('Each custom_id must be valid and unique.');
    if (
      vendor === 'openai' &&
      given.some((line) => line.url !== body.endpoint || line.method !== 'POST')
    ) {
      return invalid('Each line must be a POST to the endpoint of its batch.');
    }
    const job: StandInJob = {
      id: `batch_${this.jobs.length + 1}`,
      vendor,
      lines,
      created: Date.now(),
      polls: 0,
      state: 'running',
      reach: lines.length,
      inputFile: body.input_file_id,
    };
    this.onCreate?.(job, this.jobs.length);
    this.jobs.push(job);
    return { body: describe(job) };
  }

  private advance(job: StandInJob): void {
    if (job.state === 'cancelling') {
      job.reach = Math.floor(job.lines.length / 2);
      this.end(job, 'cancelled');
    } else if (job.state === 'running' && ++job.polls >= this.pollsNeeded) {
      if (job.error) job.state = 'failed';
      else this.end(job, job.reach < job.lines.length ? 'expired' : 'completed');
    }
  }

  private end(job: StandInJob, state: StandInJob['state']): void {
    job.state = state;
    const results = job.lines.map(({ id, body }, index) => {
      const reply = index < job.reach ? this.run(job.vendor, body) : undefined;
      const ok = reply !== undefined && (reply.status ?? 200) === 200;
      return { ok, line: JSON.stringify({ custom_id: id, ...resultOf(job, reply, ok) }) };
    });
    const text = (chosen: typeof results) => {
      const lines = chosen.map(({ line }) => line).reverse();
      return `${(this.onResults?.(lines, job) ?? lines).join('\n')}\n`;
    };
    const file = (chosen: typeof results) =>
      chosen.length > 0 ? this.addFile('results.jsonl', text(chosen)) : undefined;
    if (job.vendor === 'anthropic') job.results = text(results);
    else {
      job.outputFile = file(results.filter(({ ok }) => ok));
      job.errorFile = file(results.filter(({ ok }) => !ok));
    }
  }
}

function invalid(message: string): Outgoing {
  return { status: 400, body: { error: { type: 'invalid_request_error', message } } };
}

function resultOf({ vendor, state }: StandInJob, reply: Outgoing | undefined, ok: boolean) {
  if (vendor === 'openai') {
    return reply
      ? { response: { status_code: reply.status ?? 200, body: reply.body }, error: null }
      : { response: null, error: { code: `batch_${state}`, message: 'It was not run.' } };
  }
  if (!reply) return { result: { type: state === 'expired' ? 'expired' : 'canceled' } };
  if (ok) return { result: { type: 'succeeded', message: reply.body } };
  const type = reply.status === 400 ? 'invalid_request_error' : 'api_error';
  return {
    result: {
      type: 'errored',
      error: { type: 'error', error: { type, ...(reply.body as any).error } },
    },
  };
}

function describe(job: StandInJob) {
  const { id, state, lines } = job;
  const running = state === 'running' || state === 'cancelling';
  const done = running ? Math.min(job.polls, lines.length - 1) : lines.length;
  if (job.vendor === 'anthropic') {
    return {
      id,
      type: 'message_batch',
      created_at: new Date(job.created).toISOString(),
      expires_at: new Date(job.created + 86_400_000).toISOString(),
      results_url: running ? null : `https://api.anthropic.com/v1/messages/batches/${id}/results`,
      processing_status: { running: 'in_progress', cancelling: 'canceling' }[state] ?? 'ended',
      request_counts: {
        processing: lines.length - done,
        succeeded: done,
        errored: 0,
        canceled: 0,
        expired: 0,
      },
    };
  }
  return {
    id,
    object: 'batch',
    created_at: Math.floor(job.created / 1000),
    status: state !== 'running' ? state : job.polls === 0 ? 'validating' : 'in_progress',
    input_file_id: job.inputFile,
    output_file_id: job.outputFile ?? null,
    error_file_id: job.errorFile ?? null,
    errors: state === 'failed' ? { data: [job.error] } : null,
    request_counts: { total: lines.length, completed: done, failed: 0 },
  };
}
