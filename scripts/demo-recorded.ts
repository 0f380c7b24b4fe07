// The second half of `npm start` with no model: builds the example vault from recorded replies.
import { cpSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Host, nodeHost, openWiki } from '../src/hosts/library';
import { withoutState } from '../src/wiki/page/state-line';
import { exampleReply } from '../tests/support/recorded';
import { callOf, replyTo } from '../tests/support/stand-in/chat';

const root = dirname(__dirname);
const vault = join(root, 'demo-recorded');
const SAMPLE = 'Wiki/Subjects/Kitchen (wiki).md';

/** Stands in for the network. A request with no recording gets the status that ends all asking. */
const replay: Host['http'] = async ({ method, body }) => {
  if (method !== 'POST') return { status: 404, headers: {}, body: '' };
  const call = callOf(JSON.parse(String(body)), {});
  const text = exampleReply(call);
  if (text === undefined) return { status: 401, headers: {}, body: '' };
  const reply = JSON.stringify(replyTo('openai', call, { text, whole: true }).body);
  return { status: 200, headers: { 'content-type': 'application/json' }, body: reply };
};

/** The lead and the first two sections, as they stand in the file. */
function opening(page: string): string {
  const [, , body] = withoutState(page).split(/^---$/m);
  const text = body.split(/^(?=## )/m, 3).join('');
  return text.trim().replace(/\n{3,}/g, '\n\n');
}

async function main() {
  cpSync(join(root, 'examples/vault'), vault, { recursive: true, force: false });
  const wiki = openWiki(
    { ...nodeHost(vault), http: replay },
    { provider: 'custom', baseUrl: 'http://localhost', model: 'recorded', grouping: 'subjects' },
  );
  const { outcome, index, rooms } = await wiki.build();
  if (outcome !== 'done') {
    console.error(`
No reply is recorded for the notes as they now are in ${vault}
Delete that folder, and start again to see a model's pages.`);
    return;
  }

  console.error(`
To show what a model writes, a second copy was built from recorded replies, grouped by subject.
A capable model gave them earlier, and none was called now.
Start reading at ${join(vault, index!)}`);
  if (rooms.some(({ pages }) => pages.includes(SAMPLE))) {
    const sample = opening(readFileSync(join(vault, SAMPLE), 'utf8'));
    console.error(`\n${SAMPLE} begins:\n\n${sample.replace(/^(?=.)/gm, '  ')}`);
  }
}

main().catch((error) => {
  console.error(`The recorded replies could not be replayed: ${error.message}`);
  process.exitCode = 1;
});
