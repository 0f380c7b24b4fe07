import { termsOf } from '../../../src/text/terms';
import { hash } from '../../../src/util/hash';

const DIMENSIONS = 64;

/** The reply to an embeddings request. Texts are near where they share words. */
export function embeddings({ input }: { input: string[] }) {
  const data = input.map((text, index) => {
    const embedding = Array(DIMENSIONS).fill(0);
    for (const term of termsOf(text)) embedding[parseInt(hash(term, 4), 36) % DIMENSIONS]++;
    return { object: 'embedding', index, embedding };
  });
  return { object: 'list', data, usage: { prompt_tokens: input.join().length >> 2 } };
}
