export { decode } from 'iconv-lite';
export { chardet } from 'jschardet';
