/** Anthropic allows ids of 64 characters. */
const STEM_LENGTH = 48;

/** The `custom_id` of one call for the request with this key. All its calls share the stem. */
export function lineId(key: string, index: number): string {
  return `${stemOfKey(key)}-${index}`;
}

export function stemOfKey(key: string): string {
  return key.slice(0, STEM_LENGTH);
}

export function stemOfLine(id: string): string {
  return id.slice(0, id.lastIndexOf('-'));
}
