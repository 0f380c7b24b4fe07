export const verify = {
  'mostly-unverified': () => 'Most of what the model wrote failed verification.',
};
