import { type LinkRef, linksAmong } from '../markdown/links';
import { maskAtoms, maskLiterals, tokensOf, ZERO_WIDTH } from '../markdown/mask';
import { isLiteral, type LiteralRange, type Token } from '../markdown/tokens';
import type { Range } from '../util/strings';
import { type FactSet, factsOf, readFacts } from './facts/facts';
import { termsOf } from './terms';

/**
 * A Markdown text and what can be read from it. Each part is computed once, when it is first asked
 * for, so carry this value with a passage or statement instead of its string.
 */
export class AnalysedText {
  private readonly known: { -readonly [Part in keyof AnalysedText]?: AnalysedText[Part] } = {};

  constructor(readonly text: string) {}

  /** Its code, math and links in order, each link followed by the tokens in its label. */
  get tokens(): Token[] {
    return (this.known.tokens ??= tokensOf(this.text));
  }

  /** Code and math, with their delimiters. */
  get literals(): LiteralRange[] {
    return (this.known.literals ??= this.tokens.filter((token) => isLiteral(token)));
  }

  /** Its links and embeds into the vault. */
  get links(): (LinkRef & Range)[] {
    return (this.known.links ??= linksAmong(this.tokens, this.text));
  }

  /** The text with code and math hidden. Offsets hold. */
  get literalsMasked(): string {
    return (this.known.literalsMasked ??= maskLiterals(this.text, this.tokens));
  }

  /** The text with code, math, links and URLs hidden. Offsets hold. */
  get atomsMasked(): string {
    return (this.known.atomsMasked ??= maskAtoms(this.text, this.tokens));
  }

  get facts(): FactSet {
    return (this.known.facts ??= this.text.includes(ZERO_WIDTH)
      ? factsOf(this.text)
      : readFacts(this.text, this.tokens));
  }

  /** The terms of the whole text, code included. */
  get terms(): ReadonlySet<string> {
    return (this.known.terms ??= new Set(termsOf(this.text)));
  }
}
