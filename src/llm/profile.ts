import * as z from 'zod';
import type { Store } from '../host';
import { readStored, versioned } from '../stored';
import { hash } from '../util/hash';
import { FETCH_LIMITS, OLLAMA_WINDOW } from './apis/limits';
import { dialectSchema, type Dialect } from './call';
import { ProviderError } from './faults';
import { listedLimits } from './prices';
import { endpointOf, PROVIDERS, type LlmSettings } from './providers';
import type { Transport } from './transport';

const UNKNOWN_WINDOW = 32_000;
export const MIN_WINDOW = 2048;
export const MIN_CAP = 256;
/** Beyond this, models skip more of their input, and a failure costs more. */
const MAX_BUDGET = 24_000;
/** A reply is about half as long as its request. This leaves room to spare. */
const INPUT_PER_OUTPUT = 1.5;
const REASONING_MODEL =
  /(^|\/)(o\d|gpt-([5-9]|oss))|reason|think|\br1\b|qwq|qwen3|gemini-(2\.5|[3-9])|glm-|deepseek/i;

const size = z.number().positive().optional();
const learnedSchema = z.object({
  dialect: dialectSchema.partial(),
  /** The limits that the server reported. */
  told: z.object({ window: size, output: size }).optional(),
  /** The limits that its errors showed. */
  window: size,
  output: size,
  reasons: z.boolean().optional(),
  /** The budget of a build that has not finished. */
  pinned: size,
});
type Learned = z.infer<typeof learnedSchema>;

/** What is known of one model at one endpoint. It is remembered between builds. */
export class ModelProfile {
  /** The kinds of request that have succeeded in this session, so their parameters are right. */
  readonly acceptedKinds = new Set<'json' | 'text'>();
  private frozenBudget: number | undefined;
  private saved: string;
  private saving: Promise<void> = Promise.resolve();

  static async load(store: Store, settings: LlmSettings): Promise<ModelProfile> {
    // Changing one of these settings starts afresh.
    const { provider, model, reasoningEffort, contextWindow } = settings;
    const { baseUrl } = endpointOf(settings);
    const identity = [provider, baseUrl, model, reasoningEffort, contextWindow];
    const name = `models/${hash(JSON.stringify(identity))}.json`;
    const learned = await readStored(store, name, learnedSchema);
    return new ModelProfile(store, name, settings, learned ?? { dialect: {} });
  }

  private constructor(
    private readonly store: Store,
    private readonly name: string,
    readonly settings: LlmSettings,
    private readonly learned: Learned,
  ) {
    this.saved = JSON.stringify(learned);
  }

  get dialect(): Dialect {
    return {
      format: 'json_schema',
      cap: 'max_tokens',
      temperature: true,
      effort: true,
      ...PROVIDERS[this.settings.provider].dialect,
      ...this.learned.dialect,
    };
  }

  /** Undefined if no setting, server or table gives it. */
  get knownWindow(): number | undefined {
    const { told, window } = this.learned;
    const { contextWindow, provider } = this.settings;
    const fallback = provider === 'ollama' ? OLLAMA_WINDOW : listedLimits(this.settings).window;
    return minDefined(contextWindow ?? told?.window ?? fallback, window);
  }

  get window(): number {
    return this.knownWindow ?? UNKNOWN_WINDOW;
  }

  get outputLimit(): number | undefined {
    const { told, output } = this.learned;
    return minDefined(told?.output ?? listedLimits(this.settings).output, output);
  }

  get isReasoning(): boolean {
    const { reasoningEffort, model } = this.settings;
    if (this.learned.reasons) return true;
    if (reasoningEffort !== '') return reasoningEffort !== 'none';
    return REASONING_MODEL.test(model);
  }

  /** The input that fits, by all that is known now. */
  private get fittingBudget(): number {
    const byOutput = (this.outputLimit ?? Infinity) * INPUT_PER_OUTPUT;
    return Math.floor(Math.min(this.window / 2, Math.max(byOutput, MIN_WINDOW), MAX_BUDGET));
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

  /** Asks the server for the limits: a hosted one once, a local one in every build. */
  async fetchLimits(transport: Transport): Promise<void> {
    const { window: where, local } = PROVIDERS[this.settings.provider];
    if (!where || this.settings.contextWindow || (this.learned.told && !local)) return;
    try {
      const told = await FETCH_LIMITS[where](transport);
      if (told.window === undefined && this.learned.told) return;
      if (told.window !== this.learned.told?.window) {
        // The server was set up anew, so what was found out about its window no longer holds.
        delete this.learned.window;
        if (this.learned.told?.window) this.unpinBudget();
      }
      this.learned.told = told;
    } catch (error) {
      // The first real request reports any fault. A server without this call is not asked again.
      if (error instanceof ProviderError && error.status === 404) this.learned.told ??= {};
    }
  }

  changeDialect(change: Partial<Dialect>): void {
    Object.assign(this.learned.dialect, change);
  }

  lowerLimit(limit: 'window' | 'output', size: number): void {
    const floor = limit === 'window' ? MIN_WINDOW : MIN_CAP;
    this.learned[limit] = minDefined(this.learned[limit], Math.max(floor, Math.floor(size)));
  }

  sawReasoning(): void {
    this.learned.reasons = true;
  }

  /** Writes only what has changed, one write at a time. */
  save(): Promise<void> {
    const write = async () => {
      const text = JSON.stringify(this.learned);
      if (text === this.saved) return;
      await this.store.write(this.name, versioned(this.learned));
      this.saved = text;
    };
    return (this.saving = this.saving.then(write, write));
  }
}

function minDefined(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || b === undefined ? (a ?? b) : Math.min(a, b);
}
