const { imul } = Math;
const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyz';

/**
 * A fast hash of up to 12 characters in base 36, for noticing change. It is not cryptographic.
 * Pages record these, so its results are part of the page format.
 */
export function hash(text: string, length = 12): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    low = imul(low ^ unit, 0x01000193);
    high = imul((high ^ unit) + (high >>> 13), 0x85ebca6b);
  }
  return (digits(low + imul(high, 3)) + digits(high ^ (low >>> 7))).slice(0, length);
}

/** The last six digits in base 36. `toString(36)` is several times slower. */
function digits(lane: number): string {
  const mixed = imul(lane ^ (lane >>> 16), 0xc2b2ae35);
  let rest = (mixed ^ (mixed >>> 15)) >>> 0;
  let result = '';
  for (let i = 0; i < 6; i++, rest = (rest / 36) >>> 0) result = DIGITS.charAt(rest % 36) + result;
  return result;
}
