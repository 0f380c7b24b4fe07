import { maskLiterals, replaceMasked, ZERO_WIDTH } from '../../markdown/mask';
import { CITATION, PLACEMENT } from './citations';

const OUR_TAG =
  /<(?=\/?(?:part|statement|language|headings|context|note|under|topics|earlier|question|owner-wish)\b)/gi;

const OUR_IDS = new RegExp(`${CITATION.source}|${PLACEMENT.source}`, 'gi');

/** Makes a note's text safe inside a request: nothing in it reads as our tags or ids. */
export function escapeForRequest(text: string): string {
  const escaped = text.search(OUR_IDS) < 0 ? text : escapeIds(text);
  return escaped.replace(OUR_TAG, `<${ZERO_WIDTH}`);
}

function escapeIds(text: string): string {
  return replaceMasked(text, maskLiterals(text), OUR_IDS, (found, { index }) =>
    // `[[a1]]` and `[a1](…)` are links, and have to stay so.
    /[[\\]/.test(text.charAt(index - 1)) || text[index + found.length] === '('
      ? found
      : `\\${found}`,
  ).replace(/^\[(?=[a-z]+\d+\] )/gm, `[${ZERO_WIDTH}`);
}

export function escapedLine(text: string): string {
  return escapeForRequest(text.replace(/\s+/g, ' '));
}

export function asAttribute(text: string): string {
  return escapedLine(text).replaceAll('"', "'");
}
