export const providerMessages = {
  // Set-up
  'no-address': '{name} needs an address.',
  'no-custom-address': 'A custom endpoint needs an address.',
  'no-key': '{name} needs an API key, and none is set.',
  'no-model': 'Choose a model first.',
  'malformed-key':
    'The API key or an extra header holds a line break or another character that no key has.',
  'unencrypted-key':
    'Your API key goes to {host} over plain HTTP, where others on the network can read it. Use an https:// address.',
  'cap-without-price':
    'The spending cap has no effect, because the price of {model} is not known. Set its input and output prices.',
  'test-passed': '{model} at {host} answered.',
  'test-cancelled': 'The test was cancelled.',

  // An error response. Its summary is one of the clauses that follow.
  'http-error': '{summary} ({cause}).',
  'http-error-without-cause': '{summary}.',
  'no-credit': 'The account at {host} has no credit or quota left',
  'request-too-large': 'The request was too large for {host}',
  'rate-limited': '{host} limits the rate of requests',
  'unknown-model': '{host} does not offer the model "{model}"',
  'content-refused': '{host} refused the content',
  'key-refused': '{host} did not accept the API key',
  'key-needed': '{host} needs an API key',
  'window-exceeded': "The request did not fit the model's context window",
  redirected: '{host} redirects elsewhere, so check the address',
  'unknown-path': '{host} knows no such model or path, so check the model and the address',
  'server-error': '{host} reported an error',
  'gateway-timeout': 'A gateway at {host} stopped waiting for the model',
  'request-rejected': '{host} rejected the request',

  // Other failures of a request
  unreachable: 'No answer came from {host}, so check that the server is running ({cause}).',
  'no-answer': '{host} did not answer within {seconds} s.',
  'timed-out':
    '{host} did not answer within {seconds} s. To wait longer, raise the timeout setting (--timeout).',
  'fell-silent':
    '{host} sent no text for {seconds} s. To wait longer, raise the idle timeout setting (--idle-timeout).',
  'never-answered':
    '{host} answered no request within {seconds} s, so Room Wiki stopped asking. To wait longer, raise the timeout setting (--timeout).',
  'not-an-api': '{host} did not answer in the form of its API, so check the address.',
  'would-exceed-window': "The request would not fit the model's context window.",
  'reply-aborted': 'The provider failed in the middle of a reply.',
  'reply-refused': 'The model refused to answer.',
  'reply-empty': 'The model answered with nothing, or with reasoning only.',
  'reply-cut': 'The reply was cut off.',
  'reply-unfinished': 'The reply was cut off, and could not be finished.',
  'reply-malformed': 'The model did not answer in the form that was asked for.',
  'gave-up': '{cause} Room Wiki stopped asking after {failures} failures in a row.',
  'pause-too-long': '{cause} It asks for a pause of {minutes} minutes, so build again later.',
  postponed: 'The request was postponed ({reason}).',

  // Batch jobs
  'provider-has-no-jobs': '{name} has no batch jobs, so requests go directly.',
  'server-has-no-jobs': '{host} has no batch jobs. Switch them off to build directly.',
  'job-elsewhere': 'A batch job is pending at {host}. Build with that provider to collect it.',
  'job-not-submitted': 'The batch job could not be submitted. {cause}',
  'job-not-checked': 'The batch job could not be checked, and is left to the next build. {cause}',
  'job-not-cancelled': 'A batch job at {host} could not be cancelled. The next build collects it.',
  'job-expired': 'The batch job expired before it reached this request.',
  'job-result-missing': 'The batch job gave no readable result for this request.',
} as const;
