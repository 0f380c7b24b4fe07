import { matchesOf, type Range } from '../../util/strings';

const HOST = '(?:[A-Za-z\\d][A-Za-z\\d-]{0,62}\\.){1,8}';
const PATH = '/[\\w/.~%?=&#+-]*[\\w/]';
const SURE_ENDING = '(?:com|org|net|edu|gov|io|xyz)';
/** These also end the names of files and properties, so they need a path. */
const LIKELY_ENDING = '(?:app|dev|info|biz|site|(?!js|ts|md|py|rb|rs|sh|go|cs|db|gz)[a-z]{2})';
const ANY_ENDING = new RegExp(`\\.(?:${SURE_ENDING}|${LIKELY_ENDING}/)`);
const ADDRESS = new RegExp(
  `\\b${HOST}(?:${SURE_ENDING}(?![\\w-]|\\.\\w)(?:${PATH})?|${LIKELY_ENDING}${PATH})`,
  'g',
);

/** Web addresses without a scheme, such as example.com/a. */
export function findAddresses(text: string): Range[] {
  if (!ANY_ENDING.test(text)) return [];
  return matchesOf(ADDRESS, text).map(({ 0: address, index: from }) => ({
    from,
    to: from + address.length,
  }));
}

/** The keys that a URL or an address supports: the whole address, and then its host. */
export function addressKeys(url: string): [string, string] {
  const [, host = '', path = ''] = /^(?:\w+:\/\/|[^/@]*@)?(?:www\.)?([^/]*)([^]*)/.exec(url) ?? [];
  const key = `address ${host.toLowerCase()}`;
  return [key + path.replace(/\/$/, ''), key];
}
