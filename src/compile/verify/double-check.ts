import type { Failure, Model } from '../../llm/model';
import { estimateTokens } from '../../llm/tokens';
import { message, type Message } from '../../messages/message';
import type { Settings } from '../../settings';
import { sentencesOf } from '../../text/sentences';
import { halves, settleAll } from '../../util/lists';
import { pathsOf } from '../../wiki/render/draft';
import { comparable } from '../analysis';
import { checkRequest, type CitedStatement, failedIn } from '../request/check-request';
import { isTooLarge } from '../request/write-request';
import type { ClaimCheck } from './checks';

/** The settings of the model that checks. The main one's prices and effort do not hold for it. */
export function checkSettings(settings: Settings): Settings {
  const { model, checkModel } = settings;
  if (!checkModel || checkModel === model) return settings;
  const unknown = { inputPrice: undefined, outputPrice: undefined, reasoningEffort: '' };
  return { ...settings, ...unknown, model: checkModel };
}

/** Asks a model which statements change the meaning of their passages. */
export class DoubleCheck {
  /** How many statements it got no verdict on, and the first cause. */
  unchecked?: { count: number; cause: Failure['message'] };

  constructor(
    private readonly model: Model,
    private readonly maxNotes: number,
  ) {}

  get notices(): Message[] {
    return this.unchecked ? [message('double-check-failed', this.unchecked)] : [];
  }

  /** For a build. A statement that gets no verdict keeps the one that code gave it. */
  readonly checkClaims: ClaimCheck = async (verdicts) => {
    const statements = verdicts.flatMap((verdict) => {
      const { result, page = '' } = verdict;
      if (typeof result === 'string') return [];
      const sources = result.flatMap(({ cites, factSources = [] }) => [...cites, ...factSources]);
      return { verdict, page, sources, text: result.map(({ text }) => text).join(' ') };
    });
    const failed = new Set((await this.findChanged(statements)).map(({ verdict }) => verdict));
    return verdicts.map((each) =>
      failed.has(each) ? { ...each, result: 'changed meaning' } : each,
    );
  };

  async findChanged<T extends CitedStatement>(statements: T[]): Promise<T[]> {
    const retold = statements.filter((statement) => !isCopy(statement));
    if (retold.length === 0) return [];
    await this.model.prepare();
    return this.ask(retold);
  }

  private async ask<T extends CitedStatement>(statements: T[]): Promise<T[]> {
    const request = checkRequest(statements);
    const inHalves = async () =>
      (await settleAll(halves(statements).map((half) => this.ask(half)))).flat();
    const fits =
      pathsOf(statements.flatMap(({ sources }) => sources)).length <= this.maxNotes &&
      estimateTokens(request.system + request.user) <= this.model.budget;
    if (!fits && statements.length > 1) return inHalves();

    const reply = await this.model.ask(request);
    if (reply.ok) return failedIn(reply.text, statements) ?? [];
    const { failure } = reply;
    if (failure.halve && isTooLarge(failure) && statements.length > 1) return inHalves();
    const { count = 0, cause = failure.message } = this.unchecked ?? {};
    this.unchecked = { count: count + statements.length, cause };
    return [];
  }
}

/** A whole sentence of its passage needs no check. A piece of one may have lost a "not". */
function isCopy({ text, sources }: CitedStatement): boolean {
  const bare = (sentence: string) => comparable(sentence).replace(/^(?:[-*+]|\d+[.)]) /, '');
  return sources.some(({ passage }) =>
    sentencesOf(passage.text).some((own) => bare(own) === bare(text)),
  );
}
