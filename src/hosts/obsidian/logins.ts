// A password in an address is kept like a key: on this device, and never in data.json.
import type { SecretStorage } from 'obsidian';
import * as z from 'zod/mini';
import { parseJson, withoutLogin } from '../../index';

const SECRET = 'room-wiki-logins';
const loginsSchema = z.catch(z.record(z.string(), z.string()), {});

/** Maps every `baseUrl` in the settings, those that are put aside included. */
function mapAddresses(data: object, map: (address: string) => string): Record<string, unknown> {
  return JSON.parse(JSON.stringify(data), (name, value: unknown) =>
    name === 'baseUrl' && typeof value === 'string' ? map(value) : value,
  ) as Record<string, unknown>;
}

/** Moves the logins to the secret storage, and returns the data without them. */
export function storeLogins(data: object, secrets: SecretStorage): Record<string, unknown> {
  const logins: Record<string, string> = {};
  const bare = mapAddresses(data, (address) => {
    if (withoutLogin(address) !== address) logins[withoutLogin(address)] = address;
    return withoutLogin(address);
  });
  const text = JSON.stringify(logins);
  if (text !== (secrets.getSecret(SECRET) || '{}')) secrets.setSecret(SECRET, text);
  return bare;
}

export function withLogins(data: object, secrets: SecretStorage): Record<string, unknown> {
  const logins = new Map(
    Object.entries(loginsSchema.parse(parseJson(secrets.getSecret(SECRET) ?? ''))),
  );
  return mapAddresses(data, (address) => logins.get(address) ?? address);
}

export function hasLogins(data: object): boolean {
  return JSON.stringify(mapAddresses(data, withoutLogin)) !== JSON.stringify(data);
}
