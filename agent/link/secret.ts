import { randomBytes } from "node:crypto";

/** A value for the Worker's SIGNING_SECRET or OWNER_CODE. */
export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}
