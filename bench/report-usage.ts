// Loaded ahead of a program, with `node --require`, to print what its whole process used.
import { writeSync } from 'node:fs';
import { cpuSeconds, peakMegabytes } from './usage';

process.on('exit', () => {
  writeSync(2, `\n${JSON.stringify({ cpu: cpuSeconds(), megabytes: peakMegabytes() })}`);
});
