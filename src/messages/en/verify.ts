export const verifyMessages = {
  'mostly-unverified': () => 'Most of what the model wrote failed verification.',
};
