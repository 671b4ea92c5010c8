import { callHub } from "../host/hub-client.ts";
import { becomeOwner } from "../setup/enrol.ts";
import { type Enrolment, readConfig, updateConfig } from "../system/config.ts";
import { UserError } from "../system/user-error.ts";
import { type JsonOption, print } from "./output.ts";

export interface JoinOptions extends JsonOption {
  allowRun?: boolean;
}

export async function join(link: string, options: JoinOptions): Promise<void> {
  // Writing first shows up a broken or unwritable config while the invitation is still unspent.
  updateConfig({});
  settle(await redeem(link.trim(), readConfig().relay), options, ["slashwire service install"]);
}

/** Stores this machine's place at a relay, and prints the steps that come next. */
export function settle(relay: Enrolment, options: JoinOptions, nextSteps: string[]): void {
  const previous = readConfig();
  const isMove = previous.relay?.url !== relay.url;
  // Leave given to one relay's devices does not pass to another's.
  const allow_run = options.allowRun === true || (previous.allow_run && !isMove);
  updateConfig({ relay, allow_run });
  print(options, { url: relay.url, name: relay.name, allow_run }, () => [
    ...(isMove && previous.relay
      ? [`This machine has left ${previous.relay.url}, and forgotten its tokens there.`]
      : []),
    `This machine is the host ${relay.name} at ${relay.url}.`,
    allow_run
      ? "Devices may run commands here."
      : "It only lists. To let devices run commands here: slashwire allow-run on",
    "",
    "Next:",
    ...nextSteps.map((step) => `  ${step}`),
  ]);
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
