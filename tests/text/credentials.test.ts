import { createHash, generateKeyPairSync } from 'node:crypto';
import { MASK, maskCredentials } from '../../src/text/credentials';
import { madeUpToken as token } from '../support/made-up-notes';

const hex = (kind, length = Infinity) =>
  createHash(kind).update('x').digest('hex').slice(0, length);
const base64url = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

// Each is put together here, so that no scanner takes this file for a leak.
describe.each([
  ['OpenAI', `sk-proj-${token(74)}T3BlbkFJ${token(74)}`],
  ['an OpenAI-compatible server', `sk-${token(48)}`],
  ['Anthropic', `sk-ant-api03-${token(93)}AA`],
  ['OpenRouter', `sk-or-v1-${hex('sha256')}`],
  ['Google', `AIza${token(35)}`],
  ['GitHub', `ghp_${token(36)}`],
  ['GitLab, in a longer form', `glpat-${token(26)}`],
  ['AWS', `AKIA${'QZ7TW2LM4XRD6BHN'}`],
  ['Slack', `xoxb-${'2841076395'}-${'73920184655'}-${token(24)}`],
  ['Stripe', `sk_live_${token(24)}`],
  [
    'a JWT',
    `${base64url({ alg: 'HS256', typ: 'JWT' })}.${base64url({ sub: 'ada-1815' })}.${token(43)}`,
  ],
])('a key of %s', (_, key) => {
  test.each([
    'It is KEY.',
    '(KEY), I think',
    '`KEY`',
    '_KEY here_',
    'TOKEN="KEY"',
    '密钥是KEY。',
    'a\\nKEY',
  ])('is masked in %s', (text) =>
    expect(maskCredentials(text.replace('KEY', key))).toBe(text.replace('KEY', MASK)),
  );
});

test.each(['aws_secret_access_key = ', 'Authorization: Bearer '])('%s gives one away', (label) => {
  expect(maskCredentials(`${label}${token(40)}`)).toBe(label + MASK);
});

test.each([
  ['as it is', (pem) => pem],
  ['in a quote', (pem) => pem.replace(/^/gm, '> ')],
  ['in JSON', JSON.stringify],
])('a private key is masked %s', (_, form) => {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const pem = String(privateKey.export({ type: 'pkcs8', format: 'pem' })).trim();
  const masked = maskCredentials(form(pem));
  expect(masked).toContain(MASK);
  for (const line of pem.split('\n').slice(1, -1)) expect(masked).not.toContain(line);
});

test.each([
  `The fix is in commit ${hex('sha1')}.`,
  `key = ${hex('md5')}, token: "${hex('sha256')}"`,
  `sha512-${createHash('sha512').update('x').digest('base64')}`,
  'The secret id is 3f2b8c1e-9d4a-4e7b-a6c5-0f1e2d3c4b5a.',
  `https://docs.example.com/d/${token(44)}/edit`,
  `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5${token(48)} ada@laptop`,
  `ghp_${'x'.repeat(36)} is a placeholder`,
  'See sk-learn-tutorial-for-beginners-in-2024, task_test_everythingAtOnce1 and s.someMethodWithAVeryLongNa',
  'Bearer YOUR_ACCESS_TOKEN_GOES_HERE',
  'It starts with -----BEGIN PRIVATE KEY----- and a few lines of letters and digits, all of which-are-meaningless-to-us, and ends with -----END PRIVATE KEY-----.',
])('%s is not touched', (text) => expect(maskCredentials(text)).toBe(text));
