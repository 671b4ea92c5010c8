import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import type { Credential } from "../../shared/hub-routes.ts";
import { type Access, callHub, isDeadToken } from "../host/hub-client.ts";
import type { Enrolment } from "../system/config.ts";

interface Claim {
  /** The user's choice, which replaces any machine of that name. */
  name?: string;
  /** This machine's earlier place at the same relay. */
  previous?: Enrolment;
  /** May retry a step. The owner code works once, so the whole cannot be retried. */
  attempt?<T>(step: () => Promise<T>): Promise<T>;
}

/** Makes this machine an owner and a host, keeping its place if that still works. */
export async function becomeOwner(ownerCode: Access, claim: Claim): Promise<Required<Enrolment>> {
  const { url } = ownerCode;
  const { previous, attempt = (step) => step() } = claim;
  const wanted = claim.name ?? previous?.name ?? machineName();

  const oldHost = await attempt(() => ifAlive(url, previous?.host_token, "host"));
  const keptHost = previous?.name === wanted ? oldHost : undefined;
  const keptOwner = keptHost && (await attempt(() => ifAlive(url, previous?.owner_token, "members")));
  const { name, token } = keptOwner
    ? { name: wanted, token: keptOwner }
    : await attempt(() => callHub(ownerCode, "claim", { name: wanted, spare_online: !claim.name && !keptHost }));

  const owner = { url, token };
  const host_token = keptHost ?? (await attempt(() => enrol(owner, { role: "host", name }))).token;
  const isRenamed = previous && oldHost && !keptHost;
  if (isRenamed) await attempt(() => callHub(owner, "revoke", { name: previous.name }));
  return { url, name, host_token, owner_token: token };
}

/** This machine's host name, as a name that the hub accepts. */
function machineName(): string {
  const [first = ""] = hostname().split(".");
  return (
    first
      .replace(/[^\w-]/g, "-")
      .replace(/^[_-]+/, "")
      .slice(0, 60) || "host"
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

/** A value for the Worker's SIGNING_SECRET or OWNER_CODE. */
export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}
