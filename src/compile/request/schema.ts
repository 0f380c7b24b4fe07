/** The JSON Schema of an object, in the form that providers' strict modes demand. */
export function strictObject(properties: object) {
  const required = Object.keys(properties);
  return { type: 'object', properties, required, additionalProperties: false };
}

/** The schema of a list of objects with these text fields. */
export function listOfStrings(...fields: string[]) {
  const properties = Object.fromEntries(fields.map((field) => [field, { type: 'string' }]));
  return { type: 'array', items: strictObject(properties) };
}
