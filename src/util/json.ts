/** Undefined for anything but whole, valid JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** JSON in which the characters that a global pattern matches are written as escapes. */
export function jsonWithEscapes(value: unknown, escaped: RegExp): string {
  return JSON.stringify(value).replace(escaped, escapeUnit);
}

/** A code unit as JSON's `\uXXXX`. */
export function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
