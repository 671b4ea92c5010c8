// A token is `sw1.<hub>.<role>.<id>.<signature>`. The signature lets the Worker turn strangers away without waking a hub.

export type Role = "owner" | "host" | "device";

export interface Claims {
  hub: string;
  role: Role | "invitation";
  id: string;
}

const TOKEN = /^(sw1\.([\w-]{1,64})\.(owner|host|device|invitation)\.([\w-]{22}))\.([\w-]{43})$/;
const encoder = new TextEncoder();
const keys = new Map<string, CryptoKey>();

export function randomId(): string {
  return base64url(crypto.getRandomValues(new Uint8Array(16)));
}

export async function signToken(secret: string, { hub, role, id }: Claims): Promise<string> {
  const payload = `sw1.${hub}.${role}.${id}`;
  return `${payload}.${await sign(secret, payload)}`;
}

export async function verifyToken(secret: string, token: string): Promise<Claims | undefined> {
  const [, payload, hub = "", role, id = "", signature = ""] = TOKEN.exec(token) ?? [];
  if (!payload || !sameSignature(signature, await sign(secret, payload))) return undefined;
  return { hub, role: role as Claims["role"], id };
}

/** If `code` is the expected one, a fingerprint by which the hub remembers that it was used. */
export async function verifyOwnerCode(secret: string, code: string, expected: string): Promise<string | undefined> {
  const fingerprint = await sign(secret, `owner code ${code}`);
  return sameSignature(fingerprint, await sign(secret, `owner code ${expected}`)) ? fingerprint : undefined;
}

async function sign(secret: string, text: string): Promise<string> {
  const key = keys.get(secret) ?? (await importKey(secret));
  return base64url(new Uint8Array(await crypto.subtle.sign("HMAC", key, encoder.encode(text))));
}

async function importKey(secret: string): Promise<CryptoKey> {
  const key = await crypto.subtle.importKey("raw", encoder.encode(secret), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  keys.set(secret, key);
  return key;
}

function sameSignature(a: string, b: string): boolean {
  return crypto.subtle.timingSafeEqual(encoder.encode(a), encoder.encode(b));
}

function base64url(bytes: Uint8Array): string {
  return bytes.toBase64({ alphabet: "base64url", omitPadding: true });
}
