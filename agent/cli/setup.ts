// `slashwire setup`: from nothing to a paired phone. It keeps what is already in place, so it can be run again.
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "../../shared/errors.ts";
import { callHub, Unreachable } from "../host/hub-client.ts";
import { deployRelay } from "../setup/deploy.ts";
import { ifAlive } from "../setup/enrol.ts";
import { serviceLogPath, startInBackground } from "../setup/host-agent.ts";
import { type Joined, joinRelay } from "../setup/join.ts";
import { installService, isServiceRunning, ServiceRefused } from "../setup/service.ts";
import { canAsk, confirm } from "../system/ask.ts";
import { type Enrolment, readConfig, requireEnrolment } from "../system/config.ts";
import { UserError } from "../system/user-error.ts";
import { allowRun } from "./hosts.ts";
import { print } from "./output.ts";
import { pair } from "./owners.ts";

interface SetupOptions {
  name?: string;
  /** Undefined if the user is to be asked. */
  allowRun?: boolean;
  service: boolean;
}

const ONLINE_WAIT_MS = 60_000;
const POLL_MS = 500;

const say = (...lines: string[]): void => print({}, undefined, () => lines);

export async function setup(link: string | undefined, options: SetupOptions): Promise<void> {
  if (link && options.name) throw new UserError("An invitation names its machine, so --name does not go with one.");
  await (link ? joinOnce(link) : deployOnce(options.name));
  const relay = requireEnrolment();
  say(`This machine is the host ${relay.name} at ${relay.url}.`);

  allowRun((options.allowRun ?? (await wantsRunning())) ? "on" : "off", {});
  // A service that is there already may still be on an earlier relay.
  await startHostAgent(options.service || isServiceRunning());
  await untilOnline(relay);

  if (relay.owner_token) await pair(undefined, {});
  else say("Your paired devices now see it. To add one, run `slashwire pair` on the machine that deployed.");
}

async function deployOnce(name: string | undefined): Promise<void> {
  const { relay } = readConfig();
  if (relay && (name ?? relay.name) === relay.name && (await isEnrolled(relay))) return;
  // A machine that only joined was not meant to own a relay, and may have no Cloudflare login.
  if (relay && !relay.owner_token) {
    throw new UserError(
      `This machine joined ${relay.url}, and needs a new invitation from \`slashwire invite\`. For a relay of its own, run \`slashwire deploy\`.`,
    );
  }
  sayIfLeft(await deployRelay(name, false));
}

async function joinOnce(link: string): Promise<void> {
  const { relay } = readConfig();
  try {
    sayIfLeft(await joinRelay(link, false));
  } catch (error) {
    const isSpent = error instanceof ApiError && error.code === "invitation_expired";
    const hasJoined = isSpent && relay?.url === new URL(link).origin && (await isEnrolled(relay));
    if (!hasJoined) throw error;
  }
}

function sayIfLeft({ left }: Joined): void {
  if (left) say(`This machine has left ${left}, and forgotten its tokens there.`);
}

async function isEnrolled({ url, host_token }: Enrolment): Promise<boolean> {
  try {
    return (await ifAlive(url, host_token, "host")) !== undefined;
  } catch (error) {
    if (!(error instanceof Unreachable)) throw error;
    throw new UserError(`${error.message}\nIf the relay was deleted, \`slashwire deploy\` makes another.`);
  }
}

async function wantsRunning(): Promise<boolean> {
  if (readConfig().allow_run) return true;
  if (canAsk()) {
    return confirm("Let paired devices read this machine's agents and type into them? That lets them run code here.");
  }
  say("There is no terminal to ask in. To let devices run commands here: slashwire allow-run on");
  return false;
}

async function startHostAgent(asService: boolean): Promise<void> {
  if (asService) {
    try {
      const { file, notes } = await installService();
      return say(`The host agent runs as a service: ${file}`, ...notes);
    } catch (error) {
      if (!(error instanceof ServiceRefused)) throw error;
      say(
        error.message.split("\n")[0] ?? "",
        "After each restart of this machine, run: slashwire connect --background",
      );
    }
  }
  startInBackground();
  say(`The host agent runs in the background. Its log: ${serviceLogPath()}`);
}

async function untilOnline({ url, name, host_token }: Enrolment): Promise<void> {
  const patience = AbortSignal.timeout(ONLINE_WAIT_MS);
  while (!(await callHub({ url, token: host_token }, "host", {})).online) {
    if (patience.aborted)
      throw new UserError("The host agent has not connected. Its log says why. Then run this again.");
    await sleep(POLL_MS);
  }
  say(`${name} is online.`);
}
