export const settingsMessages = {
  'unknown-setting': 'There is no setting named {name}.',
  'invalid-setting': 'The setting {name} {message}.',

  // What is wrong with a value. Each follows the setting's name.
  'rule-whole': 'must be a whole number from {min} to {max}',
  'rule-number': 'must be a number from {min} to {max}',
  'rule-folder': 'must be a folder inside the vault, and not a hidden one',
  'rule-signs': 'must not contain any of {signs}',
  'rule-some-of': 'must be some of {values}, or else none',
  'rule-one-of': 'must be one of {values}',
  'rule-either': 'must be {first} or {second}',
  'rule-address': 'must be an address that starts with http:// or https://',
  'rule-local': 'must be an address on this computer',
  'rule-length': 'must be at most {max} characters',
  'rule-form': 'has the wrong form',
} as const;
