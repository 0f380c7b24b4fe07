import * as z from 'zod/mini';
import type { Host } from '../host';
import { message } from '../messages/message';
import { maskCredentials } from '../text/credentials';
import { parseJson } from '../util/json';
import { sum } from '../util/lists';
import { ProviderError } from './faults';
import { listedEmbeddingPrice, type ModelName } from './model-table';
import { type Credentials, type EmbeddingSettings, endpointOf, isThisComputer } from './providers';
import type { Gate } from './sender';
import { estimateTokens } from './tokens';
import { jsonRequest, type OpenTransport, send, transportTo } from './transport';

const TIMEOUT = 120_000;
const RETRIES = 3;
const BACKOFF = 1000;
const MAX_RETRY_AFTER = 60_000;

const response = z.object({
  data: z.array(
    z.object({
      index: z.optional(z.number()),
      embedding: z.array(z.number()).check(z.minLength(1)),
    }),
  ),
  usage: z.catch(z.optional(z.object({ prompt_tokens: z.number() })), undefined),
});

export interface EmbedderOptions extends Credentials {
  gate: Gate;
  signal?: AbortSignal;
}

/** Turns texts into vectors, at an OpenAI-compatible `/embeddings` route. */
export class Embedder {
  readonly used = { requests: 0, inputTokens: 0 };
  private readonly openTransport: OpenTransport;

  constructor(
    private readonly host: Pick<Host, 'http' | 'clock'>,
    private readonly settings: EmbeddingSettings,
    private readonly options: EmbedderOptions,
  ) {
    // The provider's key is not for the local server.
    this.openTransport = transportTo(
      host,
      embeddingEndpoint(settings),
      settings.embeddingUrl ? {} : options,
    );
  }

  get cost(): number | undefined {
    return embeddingCost(this.settings, this.used.inputTokens);
  }

  /** `notes` are the paths of those that the texts come from. Rejects with `ProviderError` or `Postponed`. */
  async embed(texts: string[], notes: string[]): Promise<number[][]> {
    const { gate, signal } = this.options;
    const body = { model: this.settings.embeddingModel, input: texts.map(maskCredentials) };
    for (let attempt = 0; ; attempt++) {
      await gate(notes);
      this.used.requests++;
      const transport = this.openTransport(TIMEOUT, signal);
      const request = jsonRequest(
        'POST',
        `${transport.baseUrl}/embeddings`,
        transport.authorization,
        body,
      );
      try {
        return this.read(await send(transport, request), texts, transport.host);
      } catch (error) {
        const { kind, retryAfter = BACKOFF * 2 ** attempt } =
          error instanceof ProviderError ? error.fault : {};
        const mayPass =
          (kind === 'server' || kind === 'rate-limit') && retryAfter <= MAX_RETRY_AFTER;
        if (!mayPass || attempt === RETRIES) throw error;
        await this.host.clock.sleep(retryAfter, signal);
      }
    }
  }

  private read(body: string, texts: string[], host: string): number[][] {
    const { data = [], usage } = response.safeParse(parseJson(body)).data ?? {};
    if (data.length !== texts.length) {
      throw new ProviderError({ kind: 'unusable', message: message('no-vectors', { host }) });
    }
    this.used.inputTokens += usage?.prompt_tokens ?? sum(texts, estimateTokens);
    return data.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding);
  }
}

function embeddingEndpoint(settings: EmbeddingSettings): ModelName {
  const { provider, baseUrl, embeddingModel: model, embeddingUrl } = settings;
  return embeddingUrl
    ? { provider: 'custom', baseUrl: embeddingUrl, model }
    : { provider, baseUrl, model };
}

/** In US dollars, where the price is known. */
export function embeddingCost(
  settings: EmbeddingSettings,
  inputTokens: number,
): number | undefined {
  const endpoint = embeddingEndpoint(settings);
  const price = isThisComputer(endpointOf(endpoint).baseUrl) ? 0 : listedEmbeddingPrice(endpoint);
  return price === undefined ? undefined : (price * inputTokens) / 1_000_000;
}
