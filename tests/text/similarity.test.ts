import fc from 'fast-check';
import { clusters } from '../../src/text/cluster';
import { centroid, keywords, similarity, vectorsOf } from '../../src/text/similarity';

const SUBJECTS = [
  'starter flour dough oven crust loaf',
  'tomato seedling compost mulch trowel frost',
  'chain tyre brake saddle spoke pedal',
].map((words) => words.split(' '));
const about = (subject, n) => SUBJECTS[subject].filter((_, i) => i !== n % 6).join(' ');

test('texts on one subject are more alike than texts on two', () => {
  const [a, b, c, empty] = vectorsOf([about(0, 0), about(0, 1), about(1, 0), 'the']);
  expect(similarity(a, a)).toBeCloseTo(1);
  expect(similarity(a, b)).toBeGreaterThan(0.5);
  expect(similarity(a, c)).toBe(0);
  expect(similarity(a, empty)).toBe(0);
  expect(similarity(centroid([a, c]), c)).toBeCloseTo(Math.SQRT1_2);
});

test('cluster separates subjects that arrive shuffled', () => {
  const texts = Array.from({ length: 30 }, (_, i) => about(i % 3, Math.floor(i / 3)));
  const groups = [...clusters(vectorsOf(texts), 12)];
  expect(groups.map((group) => [...new Set(group.map((i) => i % 3))]).sort()).toEqual([
    [0],
    [1],
    [2],
  ]);
});

test('within one group, texts on a subject are neighbours', () => {
  const texts = Array.from({ length: 12 }, (_, i) => about(i % 2, i >> 1));
  const [group] = [...clusters(vectorsOf(texts), 25)];
  expect(group.map((i) => i % 2).join('')).toMatch(/^(0{6}1{6}|1{6}0{6})$/);
});

test('cluster places every index once, in groups of half to full size', () => {
  const text = fc.subarray(SUBJECTS.flat()).map((words) => words.join(' '));
  const texts = fc.array(text, { maxLength: 80, size: 'max' });
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 25 }), (texts, size) => {
      const groups = [...clusters(vectorsOf(texts), size)];
      expect(groups.flat().sort((a, b) => a - b)).toEqual([...texts.keys()]);
      for (const { length } of groups) {
        expect(length).toBeLessThanOrEqual(size);
        expect(length).toBeGreaterThanOrEqual(Math.min(texts.length, size / 2));
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('keywords are readable, and tell the texts from the others', () => {
  const texts = [
    'Kitchen: proving loaves v2',
    'Kitchen: proving baskets v2',
    'Proved in the kitchen',
  ];
  expect(keywords(texts, ['Kitchen knives', 'Kitchen taps'], 1)).toEqual(['proving']);
  expect(keywords(texts, [], 9)).not.toContain('v2');
});
