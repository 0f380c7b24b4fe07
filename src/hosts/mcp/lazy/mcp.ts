// Bundled apart from the command, and loaded on demand: no other command needs the SDK.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import type { Tools } from '../tools';

const INSTRUCTIONS =
  "A wiki built from one person's notes. Start with search or list_pages, and read_page for all that is known of a subject. Every statement cites its note.";

const question = z.string().trim().min(1).max(2000);
const offset = z.int().min(0).default(0).describe('The `next` of the result before');

/** Serves on stdio until the client leaves or the signal aborts. */
export async function serve(tools: Tools, version: string, signal: AbortSignal): Promise<void> {
  const handle = serveStdio(() => {
    const server = new McpServer({ name: 'room-wiki', version }, { instructions: INSTRUCTIONS });
    const about = <S extends z.ZodRawShape>(description: string, input: S) => ({
      description,
      inputSchema: z.object(input),
      annotations: { readOnlyHint: true },
    });
    server.registerTool(
      'search',
      about(
        'Finds the notes that best match words, a question or a period, each with its best passage and its page.',
        {
          query: question,
          limit: z.int().min(1).max(20).default(5),
        },
      ),
      ({ query, limit }) => result(tools.search(query, limit)),
    );
    server.registerTool(
      'list_pages',
      about('Lists the pages, each with its title and a sentence.', { offset }),
      (input) => result(tools.listPages(input.offset)),
    );
    server.registerTool(
      'read_page',
      about("Gives a page's Markdown, with footnotes that name the notes behind each statement.", {
        path: z.string().describe("The page's path or title"),
        offset,
      }),
      (input) => result(tools.readPage(input.path, input.offset)),
    );
    server.registerTool(
      'ask',
      about('Answers a question from the notes, with sources. It needs a model to be set.', {
        question,
      }),
      (input, { mcpReq }) => result(tools.ask(input.question, mcpReq.signal)),
    );
    server.registerTool(
      'status',
      about("Tells whether each room's pages are up to date with its notes.", {}),
      () => result(tools.status()),
    );
    return server;
  });
  await new Promise((resolve) => {
    process.stdin.once('close', resolve);
    signal.addEventListener('abort', resolve);
  });
  await handle.close();
}

async function result(work: Promise<Record<string, unknown>>) {
  const value = await work;
  return {
    content: [{ type: 'text' as const, text: JSON.stringify(value) }],
    structuredContent: value,
  };
}
