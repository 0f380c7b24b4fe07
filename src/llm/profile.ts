import * as z from 'zod/mini';
import { readStored, versioned } from '../stored';
import { hash } from '../util/hash';
import { FETCH_LIMITS, OLLAMA_WINDOW } from './apis/limits';
import { dialectSchema, type Dialect, type Tokens, USUAL_DIALECT } from './call';
import { ProviderError } from './faults';
import type { StoreAndClock } from './model';
import { type ListedModel, listedModel } from './model-table';
import { type Price, priceOf, priceSchema } from './prices';
import { endpointOf, isLocal, PROVIDERS, type LlmSettings } from './providers';
import type { Transport } from './transport';

const UNKNOWN_WINDOW = 32_000;
export const MIN_WINDOW = 2048;
export const MIN_CAP = 256;
/** Credit, tiers, gateways and prices change, so what was learned of them lasts a day. */
const LIFETIME = 24 * 3_600_000;
/** Beyond this, models skip more of their input, and a failure costs more. */
const MAX_BUDGET = 24_000;
/** A reply is about half as long as its request. This leaves room to spare. */
const INPUT_PER_OUTPUT = 1.5;
const REASONING_MODEL =
  /(^|\/)(o\d|gpt-([5-9]|oss))|reason|think|\br1\b|qwq|qwen3|gemini-(2\.5|[3-9])|glm-|deepseek|claude-[a-z]+-[5-9]/i;
/** Tokens of thought for each token of a reply, until a model has shown its own. */
const THOUGHT_PER_TOKEN = 1;

const size = z.optional(z.number().check(z.positive()));
const learnedSchema = z.object({
  dialect: z.partial(dialectSchema),
  /** What the server reported, and when. */
  told: z.optional(z.object({ window: size, output: size, price: z.optional(priceSchema) })),
  toldAt: z.optional(z.number()),
  /** The limits that its errors showed, and when the last one did. */
  window: size,
  output: size,
  request: size,
  loweredAt: z.optional(z.number()),
  reasons: z.optional(z.boolean()),
  /** The output tokens of its replies since it was seen to reason, and those that were thoughts. */
  spoken: z.optional(z.object({ output: z.number(), reasoning: z.number() })),
  /** The budget of a build that has not finished. */
  pinned: size,
});
type Learned = z.infer<typeof learnedSchema>;

/** What is known of one model at one endpoint. It is remembered between builds. */
export class ModelProfile {
  /** The kinds of request that have succeeded in this session, so their parameters are right. */
  readonly acceptedKinds = new Set<'json' | 'text'>();
  private readonly listed: ListedModel | undefined;
  private frozenBudget: number | undefined;
  private saved: string;
  private saving: Promise<void> = Promise.resolve();

  static async load(host: StoreAndClock, settings: LlmSettings): Promise<ModelProfile> {
    // Changing one of these settings starts afresh.
    const { provider, model, reasoningEffort, contextWindow } = settings;
    const { baseUrl } = endpointOf(settings);
    const identity = [provider, baseUrl, model, reasoningEffort, contextWindow];
    const name = `models/${hash(JSON.stringify(identity))}.json`;
    const learned = await readStored(host.store, name, learnedSchema);
    return new ModelProfile(host, name, settings, learned ?? { dialect: {} });
  }

  private constructor(
    private readonly host: StoreAndClock,
    private readonly name: string,
    readonly settings: LlmSettings,
    private readonly learned: Learned,
  ) {
    if (this.hasExpired(learned.loweredAt ?? Infinity)) {
      learned.window = learned.output = learned.request = learned.loweredAt = undefined;
    }
    this.listed = listedModel(settings);
    this.saved = JSON.stringify(learned);
  }

  get dialect(): Dialect {
    const { dialect } = PROVIDERS[this.settings.provider];
    return { ...USUAL_DIALECT, ...dialect, ...this.learned.dialect };
  }

  get price(): Price | undefined {
    return priceOf(this.settings, this.learned.told?.price);
  }

  /** Undefined if no setting, server or table gives it. */
  get knownWindow(): number | undefined {
    const { told, window } = this.learned;
    const { contextWindow, provider } = this.settings;
    const fallback = provider === 'ollama' ? OLLAMA_WINDOW : this.listed?.window;
    return minDefined(contextWindow ?? told?.window ?? fallback, window);
  }

  get window(): number {
    return this.knownWindow ?? UNKNOWN_WINDOW;
  }

  get outputLimit(): number | undefined {
    const { told, output } = this.learned;
    return minDefined(told?.output ?? this.listed?.output, output);
  }

  get isReasoning(): boolean {
    const { reasoningEffort, model } = this.settings;
    if (this.learned.reasons) return true;
    if (reasoningEffort !== '' && this.dialect.effort) return reasoningEffort !== 'none';
    return this.listed?.thinks ?? REASONING_MODEL.test(model);
  }

  /** How many tokens the model is likely to think for each token that it writes. */
  get thoughtPerToken(): number {
    const { output = 0, reasoning = 0 } = this.learned.spoken ?? {};
    if (reasoning > 0 && output > reasoning) return reasoning / (output - reasoning);
    return this.isReasoning ? THOUGHT_PER_TOKEN : 0;
  }

  /** The most input that a gateway on the way lets the model answer. */
  get requestLimit(): number {
    return this.learned.request ?? Infinity;
  }

  /** The input that fits, by all that is known now. */
  private get fittingBudget(): number {
    const byOutput = (this.outputLimit ?? Infinity) * INPUT_PER_OUTPUT;
    const byModel = Math.min(this.window / 2, Math.max(byOutput, MIN_WINDOW));
    return Math.floor(Math.min(byModel, this.requestLimit, MAX_BUDGET));
  }

  get budget(): number {
    return this.frozenBudget ?? this.learned.pinned ?? this.fittingBudget;
  }

  /** Holds the budget for this session, whatever is learned later. */
  freezeBudget(): void {
    this.frozenBudget = this.budget;
  }

  /** Holds it until the build finishes, so that a resumed build asks what was already paid for. */
  pinBudget(): void {
    this.learned.pinned = this.frozenBudget ?? this.learned.pinned;
  }

  unpinBudget(): void {
    delete this.learned.pinned;
  }

  /** Asks the server for the limits: a local one in every build, a hosted one once, or daily for its prices. */
  async fetchLimits(transport: Transport): Promise<void> {
    const { limitsApi, tellsPrices } = PROVIDERS[this.settings.provider];
    const isDue = tellsPrices
      ? this.hasExpired(this.learned.toldAt ?? 0)
      : !this.settings.contextWindow && (isLocal(this.settings) || !this.learned.told);
    if (!limitsApi || !isDue) return;
    try {
      const told = await FETCH_LIMITS[limitsApi](transport);
      if (!told.window && !told.price && this.learned.told) return;
      if (told.window !== this.learned.told?.window) {
        // The server was set up anew, so what was found out about its window no longer holds.
        delete this.learned.window;
        if (this.learned.told?.window) this.unpinBudget();
      }
      this.learned.told = told;
      if (tellsPrices) this.learned.toldAt = this.host.clock.now();
    } catch (error) {
      // The first real request reports any fault. A hosted server without this call is not asked again.
      if (error instanceof ProviderError && error.status === 404) this.learned.told ??= {};
    }
  }

  changeDialect(change: Partial<Dialect>): void {
    Object.assign(this.learned.dialect, change);
  }

  lowerLimit(limit: 'window' | 'output' | 'request', size: number): void {
    const floor = limit === 'window' ? MIN_WINDOW : MIN_CAP;
    this.learned[limit] = minDefined(this.learned[limit], Math.max(floor, Math.floor(size)));
    this.learned.loweredAt = this.host.clock.now();
  }

  /** For a provider that was given up on. An outage or spent credit says nothing of next time. */
  forgetTemporaryLimits(): void {
    this.learned.request = this.learned.output = undefined;
  }

  /** `tagged` is the thought that stood in the reply's own text, in tokens. */
  countThoughts({ outputTokens = 0, reasoningTokens = 0 }: Partial<Tokens>, tagged: number): void {
    const thought = reasoningTokens || Math.min(tagged, outputTokens);
    if (thought + tagged > 0) this.learned.reasons = true;
    if (!this.learned.reasons) return;
    const { output = 0, reasoning = 0 } = this.learned.spoken ?? {};
    this.learned.spoken = { output: output + outputTokens, reasoning: reasoning + thought };
  }

  /** Writes only what has changed, one write at a time. */
  save(): Promise<void> {
    const write = async () => {
      const text = JSON.stringify(this.learned);
      if (text === this.saved) return;
      await this.host.store.write(this.name, versioned(this.learned));
      this.saved = text;
    };
    return (this.saving = this.saving.then(write, write));
  }

  private hasExpired(time: number): boolean {
    return this.host.clock.now() - time > LIFETIME;
  }
}

function minDefined(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || b === undefined ? (a ?? b) : Math.min(a, b);
}
