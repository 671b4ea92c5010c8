import { ApiError, messageOf } from "../../../shared/errors.ts";
import type { Host } from "../../../shared/hub-routes.ts";
import { VERSION } from "../../../shared/version.ts";
import { callHub, isDeadToken } from "../../host/hub-client.ts";
import type { Enrolment } from "../../system/config.ts";
import { ifAlive } from "../enrol.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";

export async function checkRelay(deployment: Enrolment | undefined, local: Enrolment | undefined): Promise<Finding[]> {
  const setUp = "Run `slashwire setup` or `slashwire join`, or start `slashwire local`.";
  const relay = deployment ?? local;
  if (!relay) return [warn("relay", "This machine is not a host yet.", setUp)];

  const { url, host_token } = relay;
  try {
    const host = await callHub({ url, token: host_token }, "host", {});
    return [
      ok("relay", url),
      ok("token", `Accepted for the host ${host.name}.`),
      ...(await checkOwner(relay)),
      checkLink(host),
      ...(await checkNotifications(relay)),
    ];
  } catch (error) {
    if (isDeadToken(error)) {
      const rejoin = "Run `slashwire invite` on an owner's machine and `slashwire join` here, or `slashwire deploy`.";
      return [ok("relay", url), fail("token", messageOf(error), deployment ? rejoin : "Restart `slashwire local`.")];
    }
    if (error instanceof ApiError && error.code === "daily_limit")
      return [fail("relay", error.message, "Wait until then, or move the account to a paid Workers plan.")];
    if (!deployment) return [warn("relay", "`slashwire local` is not running.", setUp)];
    return [
      fail(
        "relay",
        messageOf(error),
        "Check the network and HTTPS_PROXY. If the Worker is gone, run `slashwire deploy`.",
      ),
    ];
  }
}

async function checkOwner({ url, owner_token }: Enrolment): Promise<Finding[]> {
  if (!owner_token || (await ifAlive(url, owner_token, "members"))) return [];
  return [fail("token", "This machine is no longer an owner.", "Run `slashwire deploy` to become one again.")];
}

/** Sends a test to each device that has turned them on. */
async function checkNotifications({ url, host_token }: Enrolment): Promise<Finding[]> {
  try {
    const { deliveries } = await callHub({ url, token: host_token }, "testNotifications", {});
    const fix = "Try again later, or turn them off and on under “This device” on its page.";
    return deliveries.map(({ device, failure }) =>
      failure
        ? warn("notifications", `A test did not reach ${device}. ${failure}`, fix)
        : ok("notifications", `The push service took a test for ${device}.`),
    );
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "not_found")) throw error;
    return [
      warn("notifications", "The relay is too old to send them.", "Run `slashwire deploy` on an owner's machine."),
    ];
  }
}

function checkLink({ online, version, can_run }: Host): Finding {
  if (!online)
    return fail(
      "host agent",
      "It is not connected.",
      "Run `slashwire service install`, or keep `slashwire connect` running.",
    );
  if (version !== VERSION) {
    return warn(
      "host agent",
      `It runs ${version}, and this is ${VERSION}.`,
      "Run `slashwire service install` to restart it.",
    );
  }
  return ok(
    "host agent",
    can_run ? "Connected. Devices may run commands." : "Connected. It only lists: see `slashwire allow-run`.",
  );
}
