// Loaded on demand, and bundled apart from the command: its tables would cost every run 10 MB.
export { decode } from 'iconv-lite';
export { chardet } from 'jschardet';
