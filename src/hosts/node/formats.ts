import type { Formats } from '../../index';

export const nodeFormats: Formats = {
  openPdf: async (options) => (await import('./lazy/pdf')).getDocument(options),
  htmlToMarkdown: async (...args) => (await import('./lazy/html')).htmlToMarkdown(...args),
};
