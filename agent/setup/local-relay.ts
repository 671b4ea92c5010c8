import { type Enrolment, type LocalState, readConfig, readLocalState, writeLocalState } from "../system/config.ts";
import { workerBundlePath } from "../system/installation.ts";
import { lock } from "../system/lock.ts";
import { statePath } from "../system/state.ts";
import { UserError } from "../system/user-error.ts";
import { becomeOwner, enrol, ifAlive, newSecret } from "./enrol.ts";
import { startWorkerd, type Workerd } from "./workerd.ts";

const DEVICE_NAME = "local-client";
const LOCK_WAIT_MS = 500;

export interface LocalRelay extends Workerd {
  enrolment: Enrolment;
  deviceToken: string;
}

/** Runs the relay on loopback until `stop`, with the port and tokens of its last start. Enrols whatever is missing. */
export async function startLocalRelay(allowRun: boolean, stop: AbortSignal, port?: number): Promise<LocalRelay> {
  // Two workerd processes would share the tables without noticing.
  const release = await lock("local", AbortSignal.timeout(LOCK_WAIT_MS));
  if (!release)
    throw new UserError(`\`slashwire local\` is already running with the state in ${statePath()}. Stop it first.`);
  process.once("exit", release);

  const state: LocalState = { format: 1, signing_secret: newSecret(), allow_run: false, ...readLocalState() };
  const ownerCode = newSecret();
  const workerd = await startWorkerd({
    bundle: workerBundlePath(),
    folder: statePath("local"),
    port: port ?? Number(state.relay ? new URL(state.relay.url).port : 0),
    secrets: { SIGNING_SECRET: state.signing_secret, OWNER_CODE: ownerCode, IS_LOCAL: "true" },
    stop,
  });

  try {
    // Not sooner: a start that fails must not change the setting of one that is running.
    // The config is read only now, since `allow-run off` may have come while workerd was being fetched.
    writeLocalState({ ...state, allow_run: allowRun || readConfig().allow_run });
    const { url } = workerd;
    const relay = await becomeOwner({ url, token: ownerCode }, { previous: state.relay });
    const deviceToken =
      (await ifAlive(url, state.device_token, "device")) ??
      (await enrol({ url, token: relay.owner_token }, { role: "device", name: DEVICE_NAME })).token;
    writeLocalState({ ...state, ...readLocalState(), relay, device_token: deviceToken });
    if (stop.aborted) void workerd.stop();
    stop.addEventListener("abort", workerd.stop);
    return { ...workerd, enrolment: relay, deviceToken };
  } catch (error) {
    await workerd.stop();
    throw error;
  }
}
