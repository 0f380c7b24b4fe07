import { parseArgs } from 'node:util';
import { startStandIn } from './server';

async function serve() {
  const { values } = parseArgs({ options: { port: { type: 'string', default: '0' } } });
  const standIn = await startStandIn({ port: Number(values.port) });
  // Nobody reads the history here, and it would grow for as long as the server runs.
  standIn.behave = () => {
    standIn.calls.length = standIn.requests.length = 0;
    return undefined;
  };
  console.log(`The stand-in model is at ${standIn.url}`);
}

serve().catch((error) => {
  console.error(`The stand-in could not start: ${error.message}`);
  process.exitCode = 1;
});
