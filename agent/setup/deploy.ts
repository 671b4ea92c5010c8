// Putting the relay on Cloudflare, and making this machine its owner.
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, messageOf } from "../../shared/errors.ts";
import { HUB_ROUTES } from "../../shared/hub-routes.ts";
import { parseInput } from "../../shared/validate.ts";
import { Unreachable } from "../host/hub-client.ts";
import { type Enrolment, readConfig } from "../system/config.ts";
import { UserError } from "../system/user-error.ts";
import { findWorker } from "./cloudflare.ts";
import { becomeOwner, newSecret } from "./enrol.ts";
import { type Joined, saveEnrolment } from "./join.ts";
import { checkUpload, ensureSigningSecret, prepareWrangler, upload } from "./wrangler.ts";

const RETRY_MS = 2_000;
/** Three minutes: a new workers.dev name is slow to reach DNS. */
const ATTEMPTS = 90;
const NOT_LIVE_YET =
  "The Worker is uploaded, but its address is not live yet. A new workers.dev subdomain can take longer to get its DNS record and certificate. Run this again in a few minutes: it carries on with the same Worker.";

export async function deployRelay(name: string | undefined, allowRun: boolean): Promise<Joined> {
  const previous = checkInput(name);
  await prepareWrangler();
  const ownerCode = newSecret();
  const url = await upload(await findWorker(previous?.url), ownerCode);
  await ensureSigningSecret();
  const claim = { name, previous: previous?.url === url ? previous : undefined, attempt: onceLive };
  return saveEnrolment(await becomeOwner({ url, token: ownerCode }, claim), allowRun);
}

/** Checks all that can be checked without changing anything. */
export async function checkDeploy(name: string | undefined): Promise<void> {
  checkInput(name);
  await prepareWrangler();
  await checkUpload();
}

/** Refuses a bad name or a broken config before anything is uploaded. Returns the present enrolment. */
function checkInput(name: string | undefined): Enrolment | undefined {
  if (name !== undefined) parseInput(HUB_ROUTES.claim.input, { name });
  return readConfig().relay;
}

/** For a while after an upload, some of Cloudflare's servers have no Worker, or the one with the old secrets. */
export async function onceLive<T>(step: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await step();
    } catch (error) {
      const mayPass =
        error instanceof Unreachable ||
        (error instanceof ApiError &&
          (error.code === "unauthorized" || error.status >= 500) &&
          error.code !== "daily_limit");
      if (!mayPass) throw error;
      if (attempt === ATTEMPTS) throw new UserError(`${NOT_LIVE_YET}\n${messageOf(error)}`);
      if (attempt === 1)
        console.error("Waiting for the Worker to go live. A new workers.dev subdomain takes a few minutes.");
      await sleep(RETRY_MS);
    }
  }
}
