import type { Credential } from "../../shared/hub-routes.ts";
import { type Access, callHub, isDeadToken } from "./hub-client.ts";

/** Invites a member and redeems the invitation on the spot. */
export async function enrol(
  owner: Access,
  member: { role: "host" | "device"; name: string; list_only?: boolean; host?: string },
): Promise<Credential> {
  const { invitation } = await callHub(owner, "invite", member);
  return callHub({ url: owner.url, token: invitation }, "redeem", { role: member.role });
}

/** `token` if the hub still accepts it for `operation`. */
export async function ifAlive(
  url: string,
  token: string | undefined,
  operation: "members" | "host" | "device",
): Promise<string | undefined> {
  if (token === undefined) return undefined;
  try {
    await callHub({ url, token }, operation, {});
    return token;
  } catch (error) {
    if (isDeadToken(error)) return undefined;
    throw error;
  }
}
