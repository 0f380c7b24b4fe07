import { HIDDEN } from '../../src/markdown/mask';
import { AnalysedText } from '../../src/text/analysed';

const analysed = new AnalysedText('Run `ls` on 3 [[Disks]].');

test('an analysed text gives its code, links, masks, facts and terms', () => {
  expect(analysed.literals).toMatchObject([{ kind: 'code-span', from: 4, to: 8 }]);
  expect(analysed.links).toMatchObject([{ target: 'Disks', from: 14, to: 23 }]);
  expect(analysed.literalsMasked.replaceAll(HIDDEN, '_')).toBe('Run ____ on 3 [[Disks]].');
  expect(analysed.atomsMasked.replaceAll(HIDDEN, '_')).toBe('Run ____ on 3 _________.');
  expect(analysed.facts.facts.map(({ text }) => text)).toEqual(['ls', '[[Disks]]', '3']);
  expect([...analysed.terms]).toEqual(['run', 'ls', '3', 'disk']);
});

test.each(['tokens', 'literals', 'links', 'facts', 'terms'])('its %s are found once', (part) => {
  expect(analysed[part]).toBe(analysed[part]);
});
