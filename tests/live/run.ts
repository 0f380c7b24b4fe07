/** Builds the example vault with real local servers, and checks the promises. See docs/providers.md. */
import assert from 'node:assert/strict';
import { cpSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { check } from '../../src/check/check';
import { build } from '../../src/compile/build';
import { messageOf } from '../../src/errors';
import type { Host } from '../../src/host';
import { nodeHost } from '../../src/hosts/node/host';
import { listModels, testConnection } from '../../src/llm/connection';
import type { Request } from '../../src/llm/model';
import { PROVIDERS } from '../../src/llm/providers';
import { openSession } from '../../src/llm/session';
import { summarize } from '../../src/messages/report';
import { type Settings, settingsSchema } from '../../src/settings';
import { EXAMPLES, readFolder } from '../support/building';
import { memoryHost } from '../support/memory-host';

const SERVERS = ['llamacpp', 'ollama'] as const;

const { values: flags } = parseArgs({
  options: {
    llamacpp: { type: 'string' },
    ollama: { type: 'string' },
    model: { type: 'string' },
    source: { type: 'string', multiple: true },
    timeout: { type: 'string' },
  },
});

/** What the stand-in only imitates: limits, streams, constrained JSON and the errors' real words. */
async function checkProtocol({ http }: Host, settings: Settings) {
  let pieces = 0;
  const counted: Host['http'] = (request) =>
    http({ ...request, onText: (text) => (pieces++, request.onText?.(text)) });
  const host = memoryHost({}, { http: counted });
  const connection = await testConnection(host, settings);
  assert.ok(connection.ok, connection.message);
  if (settings.provider === 'ollama') {
    const unknown = await testConnection(host, { ...settings, model: 'no-such-model' });
    assert.equal(unknown.cause, 'model', unknown.message);
  }

  const session = await openSession(host, settings, { gate: async () => {} });
  const ask = (more: Partial<Request>) =>
    session.ask({
      step: 'write',
      system: 'Answer briefly.',
      user: 'Is water wet?',
      expectedTokens: 10,
      notes: [],
      priority: 0,
      usable: () => true,
      ...more,
    });
  try {
    await session.prepare();
    assert.ok(session.budget < 16_000, 'The window was not read, or is too large for this test.');
    const properties = { wet: { type: 'boolean' } };
    const schema = { type: 'object', properties, required: ['wet'], additionalProperties: false };
    const json = await ask({ schema });
    assert.ok(json.ok && 'wet' in JSON.parse(json.text), JSON.stringify(json));
    let wasSeenArriving = false;
    pieces = 0;
    session.onTraffic(
      () => (wasSeenArriving ||= session.traffic().activity?.state === 'receiving'),
    );
    const before = session.usage().total.outputTokens;
    await ask({ user: 'Name three colours.' });
    assert.ok(wasSeenArriving && pieces > 2, 'The reply was not streamed.');
    assert.ok(session.usage().total.outputTokens > before, 'The stream had no tokens.');
    const overflow = await ask({ user: 'word '.repeat(session.budget * 3) });
    assert.equal(overflow.ok || overflow.failure.kind, 'overflow', JSON.stringify(overflow));
    console.log(`The protocol holds, with a budget of ${session.budget} tokens.`);
  } finally {
    await session.close();
  }
}

async function checkBuild(host: Host, settings: Settings, vault: string) {
  const report = await build(host, { settings });
  console.log(summarize(report).join('\n'));
  console.log(JSON.stringify({ ...report.usage.total, ...report.total }));
  assert.ok(report.usage.total.outputTokens > 0, 'The model wrote nothing.');
  for (const { failure } of report.rooms) {
    // A small model may write nonsense. Any other failure is ours.
    const excused = ['unusable', 'refusal', 'cut', 'empty'];
    assert.ok(!failure || excused.includes(failure.kind), failure?.message);
  }

  const notes = readFolder(EXAMPLES);
  const after = readFolder(vault);
  for (const [path, text] of Object.entries(notes)) assert.equal(after[path], text, path);

  const { findings } = await check(host, settings);
  assert.deepEqual(
    findings.filter(({ severity }) => severity === 'problem'),
    [],
  );
}

async function run(provider: (typeof SERVERS)[number]) {
  const vault = mkdtempSync(join(tmpdir(), `room-wiki-${provider}-`));
  cpSync(EXAMPLES, vault, { recursive: true });
  const host = nodeHost(vault);
  const server = settingsSchema.parse({
    provider,
    baseUrl: flags[provider],
    concurrency: 1,
    sourceFolders: flags.source,
    timeout: flags.timeout && Number(flags.timeout),
  });
  const model = flags.model ?? (await listModels(host, server))[0]?.id;
  assert.ok(model, 'The server has no model.');
  console.log(`\n${PROVIDERS[provider].name}, ${model}, in ${vault}`);
  await checkProtocol(host, { ...server, model });
  await checkBuild(host, { ...server, model }, vault);
}

async function main() {
  const named = SERVERS.filter((provider) => flags[provider] !== undefined);
  for (const provider of named.length > 0 ? named : SERVERS) {
    try {
      await run(provider);
      console.log(`${PROVIDERS[provider].name} passed.`);
    } catch (error) {
      console.error(`${PROVIDERS[provider].name} failed: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
}

void main();
