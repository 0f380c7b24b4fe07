// What the plugin gets as `obsidian`. It holds only what Obsidian 1.11.4 has.
export { Component, Events } from './events';
export { MarkdownRenderer } from './markdown';
export { Modal, Notice } from './overlays';
export { Plugin } from './plugin';
export { AbstractInputSuggest, PluginSettingTab, Setting } from './settings';
export { editorLivePreviewField, ItemView } from './workspace';

export function parseLinktext(link) {
  const [path] = link.split('#');
  return { path, subpath: link.slice(path.length) };
}

/** Like the real one, it runs outside the page: no CORS, no abort, and it follows redirects. */
export async function requestUrl({ url, method, headers, body, throw: throws = true }) {
  const isBuffer = Object.prototype.toString.call(body) === '[object ArrayBuffer]';
  if (body !== undefined && typeof body !== 'string' && !isBuffer) throw new Error('Bad body.');
  if ('content-length' in headers) throw new Error('net::ERR_INVALID_ARGUMENT');
  const payload = isBuffer ? [...new Uint8Array(body)] : body;
  const response = await (window as any).nativeRequest({ url, method, headers, payload });
  if (throws && response.status >= 400)
    throw new Error(`Request failed, status ${response.status}`);
  return response;
}

export const Platform = { isMacOS: true, isIosApp: false };

/** The browser suite puts real libraries on the window, where Obsidian has its own. */
export const loadPdfJs = async () => (window as any).libraries.pdfJs;
export const htmlToMarkdown = (element) => (window as any).libraries.htmlToMarkdown(element, []);

/** A test sets it on the window, before the plugin loads. */
export const getLanguage = () => (window as any).obsidianLanguage ?? 'en';
