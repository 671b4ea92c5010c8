// Putting the relay on Cloudflare, and making this machine its owner.
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "../../shared/errors.ts";
import { HUB_ROUTES } from "../../shared/hub-routes.ts";
import { parseInput } from "../../shared/validate.ts";
import { Unreachable } from "../host/hub-client.ts";
import { type Enrolment, readConfig } from "../system/config.ts";
import { becomeOwner, newSecret } from "./enrol.ts";
import { type Joined, saveEnrolment } from "./join.ts";
import { checkUpload, ensureSigningSecret, upload } from "./wrangler.ts";

const RETRY_MS = 2_000;
/** Three minutes: a new workers.dev name is slow to reach DNS. */
const ATTEMPTS = 90;

export async function deployRelay(name: string | undefined, allowRun: boolean): Promise<Joined> {
  const previous = checkInput(name);
  const ownerCode = newSecret();
  const url = await upload(ownerCode);
  await ensureSigningSecret();
  const claim = { name, previous: previous?.url === url ? previous : undefined, attempt: onceLive };
  return saveEnrolment(await becomeOwner({ url, token: ownerCode }, claim), allowRun);
}

/** Checks all that can be checked without changing anything. */
export async function checkDeploy(name: string | undefined): Promise<void> {
  checkInput(name);
  await checkUpload();
}

/** Refuses a bad name or a broken config before anything is uploaded. Returns the present enrolment. */
function checkInput(name: string | undefined): Enrolment | undefined {
  if (name !== undefined) parseInput(HUB_ROUTES.claim.input, { name });
  return readConfig().relay;
}

/** For a while after an upload, some of Cloudflare's servers have no Worker, or the one with the old secrets. */
async function onceLive<T>(step: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await step();
    } catch (error) {
      const mayPass =
        error instanceof Unreachable ||
        (error instanceof ApiError && (error.code === "unauthorized" || error.status >= 500));
      if (!mayPass || attempt === ATTEMPTS) throw error;
      if (attempt === 1) console.error("Waiting for the Worker to go live.");
      await sleep(RETRY_MS);
    }
  }
}
