import { verifyReply } from '../../../src/compile/verify/verify';
import { pageFor, requestFor, sourcesIn } from './page';

/** The note is dated on a Tuesday. */
const reasonsFor = (note, statement) =>
  pageFor({ 'Daily/2025-03-04': note }, `${statement} [a1]`).reasons;

test.each([
  ['Take 5 mg at night.', 'Take 5 g at night.', 'unit'],
  ['Take 5mg at night.', 'Take 5 ml at night.', 'unit'],
  ['Take 5 at night.', 'Take 5 mg at night.', 'unit'],
  ['The site has 5 million users.', 'The site has 5 users.', 'unit'],
  ['The fee is £40.', 'The fee is $40.', 'unit'],
  ['The fee is 40 euros.', 'The fee is 40 dollars.', 'unit'],
  ['The flat is £140k.', 'The flat is €140,000.', 'unit'],
  ['The train is at 9am.', 'The train is at 9 pm.', 'unit'],
  ['The train is at 9:30 pm.', 'The train is at 9:30 a.m.', 'unit'],
  ['Rest for two weeks.', 'Rest for two months.', 'unit'],
  ['Bake at 180 °C.', 'Bake at 180 °F.', 'unit'],
  ['每次服用5毫克。', '每次服用5克。', 'unit'],
  ['Take .5 mg at night.', 'Take 5 mg at night.', 'number'],
  ['Take 5 mg at night.', 'Take .5 mg at night.', 'number'],
  ['Add 1/2 cup of sugar.', 'Add 2 cups of sugar.', 'unit'],
  ['Add ½ cup of sugar.', 'Add 1 cup of sugar.', 'unit'],
  ['Add 3/4 cup of sugar.', 'Add 4/3 cup of sugar.', 'unit'],
  ['The trip is 12 to 17 June.', 'The trip starts on 13 June.', 'date'],
  ['The trip is May 2 to 17 June.', 'The trip starts on 2 June.', 'date'],
  ['The trip is 28 to 3 June.', 'The trip starts on 28 June.', 'date'],
  ['We sat by the lake.', 'On Saturday we sat by the lake.', 'date'],
  ['The sun warmed the shed.', 'On Sunday the sun warmed the shed.', 'date'],
  ['The plumber comes on Friday.', 'The plumber comes on Monday.', 'date'],
  ['The lease ends in June.', 'The lease ends in July.', 'date'],
  ['Der Klempner kommt am Freitag.', 'Der Klempner kommt am Montag.', 'date'],
  ['The key is with Anna.', 'The key is with Maria.', 'name'],
  ['Anna has the spare key.', 'Maria has the spare key.', 'name'],
  ['The same key opens the shed.', 'The key opens the shed of Sam.', 'name'],
  ['The key is with [[Anna]].', 'The key is with [[Anna|Maria]].', 'name'],
  ['Ключ от сарая у Анны.', 'Ключ от сарая у Марии.', 'name'],
])('%j does not bear out %j', (note, statement, kind) => {
  expect(reasonsFor(note, statement)).toEqual([`unsourced ${kind}`]);
});

test.each([
  ['- [ ] Pay the plumber', 'I paid the plumber.'],
  ['- [ ] Book the ferry', 'The ferry is booked.'],
  ['- [ ] Book the ferry', '- [x] Book the ferry'],
  ['- [ ] Ferry tickets', 'The ferry tickets are done.'],
  ['- [x] Pay the plumber', 'I still need to pay the plumber.'],
])('the task %j does not become %j', (note, statement) => {
  expect(reasonsFor(note, statement)).toEqual(['changed task']);
});

test.each([
  ['Take 5mg at night.', 'Take 5 milligrams at night.'],
  ['The site has 5 million users.', 'The site has 5m users.'],
  ['Users grew from 5 million to 6 million.', 'Users grew from 5 to 6 million.'],
  ['The 5 sites have 5 million users.', 'There are 5 sites.'],
  ['Ran 8k, slowly.', 'I ran 8 km slowly.'],
  ['The flat is £140k.', 'The flat is £140,000.'],
  ['Soak for 5-10 min.', 'Soak for 5 to 10 minutes.'],
  ['Train at 14:00, in 2 weeks.', 'The train is at 2 pm, in 2 weeks.'],
  ['Rent: £900, deposit 450.', 'The rent is £900 and the deposit £450.'],
  ['Take .5 mg at night.', 'Take 0.5 mg at night.'],
  ['Add ½ cup of sugar and 2 cups of rye.', 'Add 1/2 cup of sugar and 2 cups of rye.'],
  ['The trip is 12 to 17 June.', 'The trip is from 12 June to 17 June.'],
  ['The trip is 12–17 June 2025.', 'The trip is June 12–17, 2025.'],
  ['The trip is June 12–17.', 'The trip ends on 17 June.'],
  ['The pool opens on Jun. 3 at noon.', 'The pool opens on Jun. 3 at noon.'],
  ['Plumber comes Sat.', 'The plumber comes on Saturday.'],
  ['Plumber comes Fri.', 'The plumber comes on Friday.'],
  ['Plumber came.', 'The plumber came on Tuesday.'],
  ['Plumber came.', 'The plumber came in March, on 2025-03-04.'],
  ['Plumber comes tomorrow.', 'The plumber comes on Wednesday.'],
  ['Plumber comes 8 March.', 'The plumber comes on Saturday 8 March.'],
  ['Lease ends Sept.', 'The lease ends in September.'],
  ['Lease ends next month.', 'The lease ends in April.'],
  ['Finished the book on 18 March. 4/5', 'I finished the book on 18 March, and gave it 4/5.'],
  ['The sage door looks grey.', 'Colour: the sage door looks grey.'],
  ['Key is with M.', 'The key is with Maria.'],
  ['Key is with Theo.', 'The key is with Theodora.'],
  [
    'Key is with [[People/Maria Lund|my sister]].',
    'Maria has the key, as [[People/Maria Lund|my sister]].',
  ],
  ['Dump it with psql first.', 'Dump it with PostgreSQL first.'],
  ['Bread needs a hot oven.', 'Loaves need a hot oven. Preheating helps the bread.'],
  ['Bread needs a hot oven.', '**Best Practice:** bread needs a hot oven.'],
  ['Das Brot ist im Ofen.', 'Der Laib ist im Ofen, das Brot backt.'],
  ['- [ ] Pay the plumber', 'I still need to pay the plumber.'],
  ['- [ ] Pay the plumber', 'The plumber has not been paid.'],
  ['- [ ] Pay the plumber', 'Pay the plumber.'],
  ['- [x] Pay the plumber', 'I paid the plumber.'],
  ['Gluten makes me ill.', 'I cannot eat gluten.'],
  ["can't help on moving day, working", 'I cannot help on moving day.'],
  ['- [ ] boiler check', 'I need to check the boiler.'],
])('%j bears out %j', (note, statement) => {
  expect(reasonsFor(note, statement)).toEqual([]);
});

test("a page's subject and its aliases need no source", () => {
  const { ids } = requestFor([sourcesIn({ day: 'She has the spare key.' })]);
  const reply = 'Maria has the spare key. [a1] The key is with Bunny. [a1] Olga has a key. [a1]';
  const subject = () => ['Maria Lund', 'Bunny'];
  expect(verifyReply(reply, ids, { language: '', subject }).dropped).toEqual([
    { text: 'Olga has a key.', reason: 'unsourced name' },
  ]);
});

test("a digit in the subject's name is no number, but one beside the name is", () => {
  const { ids } = requestFor([sourcesIn({ day: 'The ride starts at the harbour.' })]);
  const reply = 'The C2C ride starts at the harbour. [a1] The C2C ride starts at harbour 2. [a1]';
  const subject = () => ['Coast to coast', 'C2C'];
  expect(verifyReply(reply, ids, { language: '', subject }).dropped).toEqual([
    { text: 'The C2C ride starts at harbour 2.', reason: 'unsourced number' },
  ]);
});

test("a number with a letter, in the subject's name, is no number either", () => {
  const { ids } = requestFor([sourcesIn({ day: 'The boiler leaks.' })]);
  const reply = 'The boiler in flat 14B leaks. [a1] The boiler in flat 15B leaks. [a1]';
  expect(verifyReply(reply, ids, { language: '', subject: () => ['Flat 14B'] }).dropped).toEqual([
    { text: 'The boiler in flat 15B leaks.', reason: 'unsourced number' },
  ]);
});

test('a lead-in may count the entries of its list, and nothing else', () => {
  const notes = { a: 'The rep says the warranty is long.', b: 'The shop says it is short.' };
  const list = '- The rep says it is long. [a1]\n- The shop says it is short. [b1]';
  const reasons = (leadIn) => pageFor(notes, `${leadIn} [a1, b1]\n\n${list}`).reasons;
  expect(reasons('Two views of the warranty:')).toEqual([]);
  expect(reasons('Three views of the warranty:')).toEqual(['unsourced number']);
  expect(reasons('The warranty is two years:')).toEqual(['unsourced number']);
});

test("a rare word that opens a sentence is no name if the page's notes have it in lower case", () => {
  const reasons = (b) =>
    pageFor({ a: 'It is moved to the weekend.', b }, 'Cutover is moved to the weekend. [a1]')
      .reasons;
  expect(reasons('The cutover is near.')).toEqual([]);
  expect(reasons('We met Cutover at noon.')).toEqual(['unsourced name']);
});

test('so is a label, also where the notes have another form of it', () => {
  const reasons = (label) =>
    pageFor(
      { a: 'He is allergic to penicillin.' },
      `**${label}:** he is allergic to penicillin. [a1]`,
    ).reasons;
  expect([reasons('Allergy'), reasons('Allegra')]).toEqual([[], ['unsourced name']]);
});

test('a sentence may point to a heading, unless that opens with a name', () => {
  const reasons = (heading) =>
    pageFor(
      { a: 'It takes the port flag.', b: 'The flag sets the port.' },
      `It takes the port flag, as told under ${heading}. [a1]\n\n## ${heading}\n\nThe flag sets the port. [b1]`,
    ).reasons;
  expect([reasons('Shared flags'), reasons('Okafor flags')]).toEqual([[], ['unsourced name']]);
});

test('a first name may get the surname that another note of the page gives it', () => {
  const notes = { a: 'The key is with Maria.', b: 'Maria Lund lives next door.' };
  expect(pageFor(notes, 'The key is with Maria Lund. [a1]').reasons).toEqual([]);
  expect(pageFor(notes, 'The key is with Maria Berg. [a1]').reasons).toEqual(['unsourced name']);
});

test('a reply in another language does not pass by its numbers and names', () => {
  const notes = { a: 'Der Zug von Bonn nach Ulm kostet 40 Euro und ist auf die Minute pünktlich.' };
  expect(requestFor([sourcesIn(notes)]).user).toContain('<language>German</language>');
  const page = pageFor(notes, 'The train from Bonn to Ulm is 40 euros and is on time. [a1]');
  expect([page.reasons, page.verbatim]).toEqual([['wrong language'], [notes.a]]);
});

test.each([
  ['Danish', 'Det er den bedste måde at bage brød på, for der er tid til at hæve.'],
  ['Bulgarian', 'Тестото втасва през нощта в хладилника.'],
])('%s is not named as a language that resembles it', (_, a) => {
  expect(requestFor([sourcesIn({ a })]).user).not.toContain('<language>');
});

test('a letter may be given the name that another note of the page has for it', () => {
  const reasonsWith = (b) =>
    pageFor({ a: 'No drain in K.', b }, 'There is no drain in Section K. [a1]').reasons;
  expect(reasonsWith('Section K floods.')).toEqual([]);
  expect(reasonsWith('Section C floods.')).toEqual(['unsourced name']);
});

test.each([
  ['The fee is 40 euros.', 'The fee is 40 euros. It is due on 3 May.', 'unsourced date'],
  ['The fee is 1,400 euros.', '400 euros.', 'unsourced number'],
  ['Type `![a](https://x.org/a.png)` there.', '![a](https://x.org/a.png)', 'unsourced url'],
])('what is only nearly a copy of %j is still checked', (note, statement, reason) => {
  expect(reasonsFor(note, statement)).toEqual([reason]);
});

test('a passage that is copied word for word is kept, however it was wrapped', () => {
  const page = pageFor(
    { Fee: '- The fee is 40 euros.\n  Pay with\n  `pay --now`.\n\nAnna has\nthe key. Ask her.' },
    'The fee is 40 euros. Pay with `pay --now`. [a1]\n\nAnna has the key. [a2] Ask her. [a2]',
  );
  expect(page.reasons).toEqual([]);
  expect(page.verbatim).toEqual([]);
});
