// The routes that the hub answers by itself.
import { ApiError } from "../../shared/errors.ts";
import { CLOSE } from "../../shared/frames.ts";
import type { Credential, Device, Host, HUB_ROUTES, HubOperation, Invitation } from "../../shared/hub-routes.ts";
import type { InputOf, OutputOf } from "../../shared/routes.ts";
import type { Claims } from "../tokens.ts";
import type { Directory, Grant, Member } from "./directory.ts";
import { namedHost, reachableHosts } from "./hosts.ts";
import type { Notifications } from "./push/notifications.ts";
import type { HostSockets } from "./sockets.ts";

export interface Context {
  directory: Directory;
  sockets: HostSockets;
  notifications: Notifications;
  /** The id of the bearer: a member's, an invitation's or an owner code's. */
  callerId: string;
  /** For the routes that take a member's token. */
  caller(): Member;
  /** Counts further requests against the caller's rate. */
  charge(requests: number): void;
  origin: string;
  sign(role: Claims["role"], id: string): Promise<string>;
  atomically<T>(steps: () => T): T;
}

/** Describing this many takes the hub about as long as relaying one request. */
const HOSTS_PER_REQUEST = 25;

type Routes = typeof HUB_ROUTES;
type Answer<Op extends HubOperation> = OutputOf<Routes[Op]> | Promise<OutputOf<Routes[Op]>>;

export const membership: { [Op in HubOperation]: (context: Context, input: InputOf<Routes[Op]>) => Answer<Op> } = {
  hosts(context) {
    const device = context.caller();
    const hosts = reachableHosts(context.directory, device).map((host) => describeHost(context, host));
    context.charge(Math.floor(hosts.length / HOSTS_PER_REQUEST));
    return { hosts: hosts.map((host) => ({ ...host, can_run: host.can_run && !device.list_only })) };
  },

  host: (context) => describeHost(context, context.caller()),

  device: (context) => describeDevice(context.caller()),

  members: (context) => ({
    hosts: context.directory.members("host").map((host) => describeHost(context, host)),
    devices: context.directory.members("device").map(describeDevice),
    owners: context.directory.members("owner").map(({ name }) => ({ name })),
  }),

  invite(context, { role, name, list_only = false, host = null }) {
    if (role === "host" && (list_only || host !== null))
      throw new ApiError("bad_request", "list_only and host are limits for devices.");
    if (host !== null) namedHost(context.directory, host);
    return issueInvitation(context, { role, name, list_only: Number(list_only), host });
  },

  copyDevice: (context) => issueInvitation(context, context.caller()),

  notifications: ({ notifications, caller }) => notifications.settings(caller()),

  async subscribe({ notifications, caller, origin }, subscription) {
    await notifications.subscribe(caller, subscription, origin);
    return notifications.settings(caller());
  },

  unsubscribe({ notifications, caller, callerId }, { endpoint }) {
    notifications.unsubscribe(callerId, endpoint);
    return notifications.settings(caller());
  },

  mute({ notifications, caller }, { muted, ...pane }) {
    notifications.setMuted(caller(), pane, muted);
    return notifications.settings(caller());
  },

  testNotifications: async ({ notifications, caller }) => ({ deliveries: await notifications.test(caller()) }),

  redeem(context, { role, attempt }) {
    const { directory, sockets, notifications } = context;
    const repeatId = `${context.callerId}.${attempt ?? ""}`;
    const invitation = directory.invitation(context.callerId) ?? directory.invitation(repeatId);
    if (!invitation)
      throw new ApiError("invitation_expired", "This link was used, or is over 10 minutes old. Make a new one.");
    if (invitation.role !== role)
      throw new ApiError("wrong_role", `This link is for a ${invitation.role}, not a ${role}.`);

    const previous = directory.named(role, invitation.name);
    const isCopy = previous?.id === invitation.issuer;
    const id = isCopy ? invitation.issuer : notifications.changing(() => directory.enrol(invitation));
    if (attempt && role === "device") directory.keepAsCopyLink(invitation.id, repeatId, id);
    else directory.spendInvitation(invitation.id);
    if (role === "host") directory.endOwner(invitation.name, invitation.issuer);
    if (previous?.role === "host") sockets.endAll(previous.id, CLOSE.replaced);
    return issueCredential(context, invitation, id);
  },

  async claim(context, { name: wanted, spare_online }) {
    const { directory, sockets } = context;
    const namesake = directory.named("host", wanted);
    const name = spare_online && namesake && sockets.live(namesake.id) ? directory.unusedName(wanted) : wanted;
    const grant: Grant = { role: "owner", name, list_only: 0, host: null };
    const id = context.atomically(() => {
      if (directory.spendOwnerCode(context.callerId)) return directory.enrol(grant);
      throw new ApiError("invitation_expired", "This OWNER_CODE was used. Run `slashwire deploy`, or set a new one.");
    });
    await context.notifications.keys();
    return issueCredential(context, grant, id);
  },

  revoke({ directory, sockets, notifications, callerId }, { name }) {
    const host = directory.named("host", name);
    if (!notifications.changing(() => directory.revoke(name, callerId))) {
      const detail =
        directory.member(callerId)?.name === name
          ? `Only your own owner token is named ${name}, and an owner cannot revoke itself.`
          : `Nothing is named ${name}. \`slashwire status\` lists the names.`;
      throw new ApiError("not_found", detail);
    }
    if (host) sockets.endAll(host.id, CLOSE.revoked);
    return { revoked: name };
  },
};

async function issueInvitation({ directory, callerId, origin, sign }: Context, grant: Grant): Promise<Invitation> {
  const { id, expires } = directory.invite(callerId, grant);
  const invitation = await sign("invitation", id);
  // Browsers never send a fragment, so the invitation reaches no log.
  const link = `${origin}/#${grant.role === "host" ? "join" : "pair"}=${invitation}`;
  return { invitation, link, expires: new Date(expires).toISOString() };
}

async function issueCredential({ sign }: Context, { role, name }: Grant, id: string): Promise<Credential> {
  return { name, token: await sign(role, id) };
}

export function describeHost({ directory, sockets }: Pick<Context, "directory" | "sockets">, host: Member): Host {
  const socket = sockets.live(host.id);
  // Looking for the socket may have ended a silent one, and recorded when it was last heard.
  const lastSeen = socket ? sockets.lastSeen(socket) : directory.member(host.id)?.last_seen;
  return {
    name: host.name,
    online: socket !== undefined,
    last_seen: lastSeen ? new Date(lastSeen).toISOString() : null,
    version: host.version,
    can_run: socket?.hello?.canRun ?? false,
  };
}

export function describeDevice({ name, list_only, host }: Member): Device {
  return { name, list_only: Boolean(list_only), host };
}
