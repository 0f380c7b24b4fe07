import { messageOf } from '../../../errors';
import type { Clock, Formats } from '../../../host';
import { message } from '../../../messages/message';
import { groupBy, sum } from '../../../util/lists';
import { mapInSlices } from '../../../util/scheduler';
import { asMarkdown, CannotExtract, type Content, tableOf } from '../part';
import { addBlocks, type PdfBlock } from './blocks';
import { type PageLines, withoutRunningLines } from './headers-footers';
import { HEADING_SIZE, inColumns, MARKER, type PdfLine, pdfLinesOf, textOfLine } from './lines';
import { addWords, joinLines } from './words';

export const MAX_PDF_PAGES = 3000;
/** Large text that is longer than this is no heading. */
const HEADING_LENGTH = 200;

/** A PDF's text layer, as paragraphs that know their page. */
export async function extractPdf(
  bytes: Uint8Array,
  formats: Formats,
  clock: Clock,
): Promise<Content> {
  const pages = await readPages(bytes, formats, clock);
  const bodySize = commonestSize(pages.flatMap(({ lines }) => lines));
  const blocks: PdfBlock[] = [];
  const words = new Set<string>();
  await mapInSlices(withoutRunningLines(pages, bodySize).entries(), clock, ([index, lines]) => {
    addBlocks(blocks, inColumns(lines), index + 1);
    lines.map(textOfLine).forEach((line, i, all) => addWords(words, line, all[i - 1] ?? ''));
  });
  if (blocks.length === 0) throw new CannotExtract(message('pdf-scanned'));

  const written = await mapInSlices(blocks, clock, (block) => {
    const text = joinLines(block.lines.map(textOfLine), words);
    const isLarge = block.size >= bodySize * HEADING_SIZE && !block.isTable;
    const rank = isLarge && text.length <= HEADING_LENGTH ? Math.round(block.size) : 0;
    return { page: block.page, rank, markdown: rank ? asMarkdown(text) : markdownOf(block, text) };
  });
  let above: typeof written = [];
  const parts = written.flatMap((block, index) => {
    const { page, rank, markdown } = block;
    above = above.filter((heading) => heading.rank > rank);
    const headings = above.map((heading) => heading.markdown);
    // A heading with nothing under it stands as text.
    if ((written[index + 1]?.rank ?? Infinity) >= rank) return { markdown, headings, page };
    above.push(block);
    return [];
  });
  const pagesWithoutText = pages.flatMap(({ lines }, index) => (lines.length > 0 ? [] : index + 1));
  return { parts, pagesWithoutText };
}

async function readPages(bytes: Uint8Array, formats: Formats, clock: Clock): Promise<PageLines[]> {
  const task = await formats.openPdf({ data: bytes, isEvalSupported: false, verbosity: 0 });
  try {
    const pdf = await task.promise;
    if (pdf.numPages > MAX_PDF_PAGES) {
      throw new CannotExtract(message('pdf-too-long', { pages: MAX_PDF_PAGES }), 'past-limit');
    }
    return await mapInSlices(Array(pdf.numPages).keys(), clock, async (index) => {
      const page = await pdf.getPage(index + 1);
      const lines = await pdfLinesOf(page);
      page.cleanup();
      return { height: page.getViewport({ scale: 1 }).height, lines };
    });
  } catch (error) {
    if (error instanceof CannotExtract) throw error;
    if ((error as Error).name === 'PasswordException')
      throw new CannotExtract(message('pdf-encrypted'));
    throw new CannotExtract(message('pdf-damaged', { cause: messageOf(error) }));
  } finally {
    await task.destroy();
  }
}

/** The size in which most of the text is set. */
function commonestSize(lines: PdfLine[]): number {
  const bySize = [...groupBy(lines, ({ size }) => Math.round(size * 2) / 2)].map(([size, own]) => ({
    size,
    letters: sum(own, ({ cells }) => sum(cells, ({ text }) => text.length)),
  }));
  return bySize.sort((a, b) => b.letters - a.letters)[0]?.size ?? 0;
}

function markdownOf({ isTable, lines }: PdfBlock, text: string): string {
  if (isTable)
    return tableOf(lines.map(({ cells }) => cells.map((cell) => asMarkdown(cell.text.trim()))));
  const [marker, number] = MARKER.exec(text) ?? [];
  if (!marker) return asMarkdown(text);
  return `${number ? `${number}.` : '-'} ${asMarkdown(text.slice(marker.length))}`;
}
