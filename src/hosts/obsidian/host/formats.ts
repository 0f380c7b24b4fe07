import { htmlToMarkdown, loadPdfJs } from 'obsidian';
import type { Formats, PdfTask } from '../../../index';

/** Where Obsidian keeps the tables that PDFs in Chinese, Japanese and Korean may need. */
const CHARACTER_MAPS = { cMapUrl: '/lib/pdfjs/cmaps/', cMapPacked: true };

export const obsidianFormats: Formats = {
  async openPdf(options) {
    const pdfJs = (await loadPdfJs()) as { getDocument(options: object): PdfTask };
    return pdfJs.getDocument({ ...options, ...CHARACTER_MAPS });
  },
  htmlToMarkdown(html, leaveOut) {
    // Such a document runs no script and loads nothing.
    const page = new DOMParser().parseFromString(html, 'text/html');
    page.querySelectorAll(leaveOut.join()).forEach((element) => element.remove());
    return Promise.resolve(htmlToMarkdown(page.body));
  },
};
