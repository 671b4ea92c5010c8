/** Tokens travel only over TLS, except on loopback. */
export function isSafeForTokens({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || (protocol === "http:" && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname));
}
