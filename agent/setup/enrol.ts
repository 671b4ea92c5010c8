// Getting tokens from a relay's hub, and acting as its owner.
import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import type { Credential } from "../../shared/hub-routes.ts";
import { type Access, callHub, isDeadToken, Unreachable } from "../host/hub-client.ts";
import { type Enrolment, readConfig, readLocalState } from "../system/config.ts";
import { UserError } from "../system/user-error.ts";

export interface Owner extends Access {
  /** This machine's name as a host. */
  host: string;
  /** The relay is `slashwire local`, which only this machine can reach. */
  isLocal: boolean;
}

interface NewMember {
  role: "host" | "device";
  name: string;
  list_only?: boolean;
  host?: string;
}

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

/** Acts as the owner of this machine's deployment or, without one, of the running `slashwire local`. */
export async function asOwner<T>(act: (owner: Owner) => Promise<T>): Promise<T> {
  const deployment = readConfig().relay;
  const relay = deployment?.owner_token ? deployment : readLocalState()?.relay;
  const notOwner = deployment
    ? "This machine is a host but no owner. Run this on the machine that deployed, or `slashwire deploy` here."
    : "This machine owns no running relay. Run `slashwire deploy`, or start `slashwire local` first.";
  if (!relay?.owner_token) throw new UserError(notOwner);

  const isLocal = relay !== deployment;
  try {
    return await act({ url: relay.url, token: relay.owner_token, host: relay.name, isLocal });
  } catch (error) {
    throw isLocal && error instanceof Unreachable ? new UserError(notOwner) : error;
  }
}

/** Invites a member and redeems the invitation on the spot. */
export async function enrol(owner: Access, member: NewMember): Promise<Credential> {
  const { invitation } = await callHub(owner, "invite", member);
  return callHub({ url: owner.url, token: invitation }, "redeem", { role: member.role });
}

/** Enrols a device on the spot. Its base URL names a host where it can. */
export async function enrolDevice(owner: Owner, device: NewMember): Promise<{ token: string; url: string }> {
  const host = device.host ?? owner.host;
  const { hosts } = await callHub(owner, "members", {});
  const { token } = await enrol(owner, device);
  return { token, url: hosts.some(({ name }) => name === host) ? `${owner.url}/hosts/${host}` : owner.url };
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
