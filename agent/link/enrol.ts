import { hostname } from "node:os";
import type { Credential } from "../../shared/hub-routes.ts";
import type { Enrolment } from "../state/config.ts";
import { type Access, callHub, isDeadToken } from "./hub-client.ts";

/** This machine's host name, as a name that the hub accepts. */
export function machineName(): string {
  return (
    hostname()
      .split(".")[0]
      ?.replace(/[^\w-]/g, "-")
      .replace(/^[_-]+/, "") || "host"
  );
}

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

/**
 * Makes this machine an owner and a host, keeping each of its `previous` tokens that still works.
 * `attempt` may retry a step. The owner code works once, so the whole cannot be retried.
 */
export async function becomeOwner(
  ownerCode: Access,
  name: string,
  previous?: Enrolment,
  attempt: (step: () => Promise<string>) => Promise<string> = (step) => step(),
): Promise<Required<Enrolment>> {
  const { url } = ownerCode;
  const kept = previous?.name === name ? previous : undefined;
  const owner_token = await attempt(
    async () =>
      (await ifAlive(url, kept?.owner_token, "members")) ?? (await callHub(ownerCode, "claim", { name })).token,
  );
  const host_token = await attempt(
    async () =>
      (await ifAlive(url, kept?.host_token, "host")) ??
      (await enrol({ url, token: owner_token }, { role: "host", name })).token,
  );
  return { url, name, host_token, owner_token };
}
