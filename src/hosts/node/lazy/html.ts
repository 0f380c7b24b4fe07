import Turndown from 'turndown';
// @ts-expect-error The package has no types.
import { tables } from 'turndown-plugin-gfm';

export function htmlToMarkdown(html: string, leaveOut: string[]): string {
  return new Turndown({ headingStyle: 'atx', codeBlockStyle: 'fenced', bulletListMarker: '-' })
    .use(tables as Turndown.Plugin)
    .addRule('leaveOut', { filter: leaveOut as Turndown.Filter, replacement: () => '' })
    .turndown(html);
}
