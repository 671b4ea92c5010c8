// Making this machine a host of a deployed relay.
import { callHub } from "../host/hub-client.ts";
import { type Enrolment, readConfig, updateConfig } from "../system/config.ts";
import { UserError } from "../system/user-error.ts";
import { becomeOwner } from "./enrol.ts";

export interface Joined {
  url: string;
  name: string;
  allow_run: boolean;
  /** The address of the relay that this machine had before, if that was another. */
  left?: string;
}

/** Joins with an invitation, or with an owner's link. */
export async function joinRelay(link: string, allowRun: boolean): Promise<Joined> {
  // Writing first shows up a broken or unwritable config while the invitation is still unspent.
  updateConfig({});
  return saveEnrolment(await redeem(link.trim(), readConfig().relay), allowRun);
}

export function saveEnrolment(relay: Enrolment, allowRun: boolean): Joined {
  const previous = readConfig();
  const isMove = previous.relay?.url !== relay.url;
  // Permission given to one relay's devices does not pass to another's.
  const allow_run = allowRun || (previous.allow_run && !isMove);
  updateConfig({ relay, allow_run });
  return { url: relay.url, name: relay.name, allow_run, left: isMove ? previous.relay?.url : undefined };
}

async function redeem(link: string, previous: Enrolment | undefined): Promise<Enrolment> {
  const [, purpose, token] = /#(join|owner|pair)=(\S+)$/.exec(link) ?? [];
  if (!token || !URL.canParse(link))
    throw new UserError("That is not a whole invitation. Paste the link that `slashwire invite` printed, in quotes.");
  if (purpose === "pair") throw new UserError("That link pairs a device. For a machine, run `slashwire invite`.");

  const url = new URL(link).origin;
  const sameRelay = previous?.url === url ? previous : undefined;
  if (purpose === "owner") return becomeOwner({ url, token }, { previous: sameRelay });
  const host = await callHub({ url, token }, "redeem", { role: "host" });
  return { url, name: host.name, host_token: host.token, owner_token: sameRelay?.owner_token };
}
