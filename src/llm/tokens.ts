/**
 * A count of tokens that errs on the high side, without a tokenizer. Letters are cheap, digits and
 * punctuation less so, and a CJK character or an emoji often takes more than one token.
 */
export function estimateTokens(text: string): number {
  let twentieths = 0;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    const lower = unit | 0x20;
    if (unit >= 0x80) twentieths += unit >= 0x800 ? 30 : 14;
    else twentieths += unit === 0x20 || (lower >= 0x61 && lower <= 0x7a) ? 5 : 12;
  }
  return Math.ceil(twentieths / 20);
}
