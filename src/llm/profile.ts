import * as z from 'zod';
import type { Store } from '../host';
import { readStored, versioned } from '../stored';
import { hash } from '../util/hash';
import { LOOK_UP, OLLAMA_WINDOW } from './apis/limits';
import { dialectSchema, type Dialect } from './exchange';
import { ProviderError } from './faults';
import { listedLimits } from './prices';
import { endpointOf, PROVIDERS, type LlmSettings } from './providers';
import type { Wire } from './wire';

const UNKNOWN_WINDOW = 32_000;
export const SMALLEST_WINDOW = 2048;
export const SMALLEST_CAP = 256;
/** Beyond this, models skip more of their input, and a failure costs more. */
const LARGEST_BUDGET = 24_000;
/** A reply is about half as long as its request. This leaves room to spare. */
const INPUT_PER_OUTPUT = 1.5;
const REASONING_MODEL =
  /(^|\/)(o\d|gpt-([5-9]|oss))|reason|think|\br1\b|qwq|qwen3|gemini-(2\.5|[3-9])|glm-|deepseek/i;

const size = z.number().positive().optional();
const learnedSchema = z.object({
  dialect: dialectSchema.partial(),
  /** What the server told when asked. */
  told: z.object({ window: size, output: size }).optional(),
  /** What its errors showed. */
  window: size,
  output: size,
  reasons: z.boolean().optional(),
  /** The budget of a build that has not finished. */
  pinned: size,
});
type Learned = z.infer<typeof learnedSchema>;

/** What is known of one model at one endpoint. It is remembered between builds. */
export class Profile {
  /** The kinds of request that have succeeded in this session, so that their parameters are sound. */
  readonly proven = new Set<'json' | 'text'>();
  private fixed: number | undefined;
  private saved: string;
  private saving: Promise<void> = Promise.resolve();

  static async load(store: Store, settings: LlmSettings): Promise<Profile> {
    // Changing one of these settings starts afresh.
    const { provider, model, reasoningEffort, contextWindow } = settings;
    const { baseUrl } = endpointOf(settings);
    const identity = [provider, baseUrl, model, reasoningEffort, contextWindow];
    const name = `models/${hash(JSON.stringify(identity))}.json`;
    const learned = await readStored(store, name, learnedSchema);
    return new Profile(store, name, settings, learned ?? { dialect: {} });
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

  /** Undefined when nothing tells it. */
  get knownWindow(): number | undefined {
    const { told, window } = this.learned;
    const stated =
      this.settings.contextWindow ?? told?.window ?? listedLimits(this.settings).window;
    return least(
      stated ?? (this.settings.provider === 'ollama' ? OLLAMA_WINDOW : undefined),
      window,
    );
  }

  get window(): number {
    return this.knownWindow ?? UNKNOWN_WINDOW;
  }

  get outputLimit(): number | undefined {
    const { told, output } = this.learned;
    return least(told?.output ?? listedLimits(this.settings).output, output);
  }

  get reasons(): boolean {
    const { reasoningEffort, model } = this.settings;
    if (this.learned.reasons) return true;
    if (reasoningEffort !== '') return reasoningEffort !== 'none';
    return REASONING_MODEL.test(model);
  }

  /** The input that fits, by all that is known now. */
  private get fitting(): number {
    const byOutput = (this.outputLimit ?? Infinity) * INPUT_PER_OUTPUT;
    return Math.floor(
      Math.min(this.window / 2, Math.max(byOutput, SMALLEST_WINDOW), LARGEST_BUDGET),
    );
  }

  get budget(): number {
    return this.fixed ?? this.learned.pinned ?? this.fitting;
  }

  /** Holds the budget for this session, whatever is learned later. */
  fix(): void {
    this.fixed = this.budget;
  }

  /** Holds it until the build finishes, so that a resumed build asks what was already paid for. */
  pin(): void {
    this.learned.pinned = this.fixed ?? this.learned.pinned;
  }

  unpin(): void {
    delete this.learned.pinned;
  }

  /** Asks the server for the limits: a hosted one once, a local one in every build. */
  async lookUp(wire: Wire): Promise<void> {
    const { window: where, local } = PROVIDERS[this.settings.provider];
    if (!where || this.settings.contextWindow || (this.learned.told && !local)) return;
    try {
      const told = await LOOK_UP[where](wire);
      if (told.window === undefined && this.learned.told) return;
      if (told.window !== this.learned.told?.window) {
        // The server was set up anew, so what was found out about its window is void.
        delete this.learned.window;
        if (this.learned.told?.window) this.unpin();
      }
      this.learned.told = told;
    } catch (error) {
      // The first real request names any fault. A server without this call is not asked again.
      if (error instanceof ProviderError && error.status === 404) this.learned.told ??= {};
    }
  }

  adopt(change: Partial<Dialect>): void {
    Object.assign(this.learned.dialect, change);
  }

  lower(limit: 'window' | 'output', size: number): void {
    const floor = limit === 'window' ? SMALLEST_WINDOW : SMALLEST_CAP;
    this.learned[limit] = least(this.learned[limit], Math.max(floor, Math.floor(size)));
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

function least(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || b === undefined ? (a ?? b) : Math.min(a, b);
}
