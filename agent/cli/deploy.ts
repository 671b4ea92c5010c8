import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "../../shared/errors.ts";
import { HUB_ROUTES } from "../../shared/hub-routes.ts";
import { parseInput } from "../../shared/validate.ts";
import { Unreachable } from "../host/hub-client.ts";
import { becomeOwner, newSecret } from "../setup/enrol.ts";
import { checkUpload, ensureSigningSecret, upload } from "../setup/wrangler.ts";
import { readConfig } from "../system/config.ts";
import { type JoinOptions, settle } from "./join.ts";
import { print } from "./output.ts";

interface DeployOptions extends JoinOptions {
  name?: string;
  dryRun?: boolean;
}

const RETRY_MS = 2_000;
/** Three minutes: a new workers.dev name is slow to reach DNS. */
const ATTEMPTS = 90;

export async function deploy(options: DeployOptions): Promise<void> {
  const previous = readConfig().relay;
  const { name } = options;
  if (name !== undefined) parseInput(HUB_ROUTES.claim.input, { name });
  if (options.dryRun) {
    await checkUpload();
    print(options, { dry_run: true }, () => ["The Worker is ready to deploy. Nothing was changed."]);
    return;
  }

  const ownerCode = newSecret();
  const url = await upload(ownerCode);
  await ensureSigningSecret();
  const claim = { name, previous: previous?.url === url ? previous : undefined, attempt: onceLive };
  const relay = await becomeOwner({ url, token: ownerCode }, claim);
  settle(relay, options, ["slashwire service install", "slashwire pair phone"]);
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
