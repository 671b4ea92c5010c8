import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import wranglerToml from "../../wrangler.toml" with { type: "text" };
import { workerBundlePath } from "../system/installation.ts";
import { toml } from "../system/libraries.ts";
import { packageFolder } from "../system/packages.ts";
import { isOlder } from "../system/programs.ts";
import { statePath, writeJsonFile } from "../system/state.ts";
import { UserError } from "../system/user-error.ts";
import { newSecret } from "./enrol.ts";

const OLDEST_NODE = "22.19.0";
const DeployRecord = z.object({ type: z.literal("deploy"), targets: z.array(z.string()) });
const SecretList = z.array(z.object({ name: z.string() }));

/** As wrangler's configuration names it. */
export interface Worker {
  account_id: string;
  name: string;
}

const workPath = (...names: string[]): string => statePath("deploy", ...names);

export async function checkUpload(): Promise<void> {
  await wrangler(["deploy", "--dry-run"]);
}

/** Uploads the Worker with a new owner code, keeping its other secrets and its tables. Returns its address. */
export async function upload(worker: Worker, ownerCode: string): Promise<string> {
  configure(worker);
  const secrets = workPath("secrets.json");
  rmSync(workPath("output.ndjson"), { force: true });
  writeJsonFile(secrets, { OWNER_CODE: ownerCode });
  try {
    await wrangler(["deploy", "--secrets-file", secrets]);
  } finally {
    rmSync(secrets);
  }
  return deployedUrl();
}

/** Sets one only when Cloudflare itself says that there is none: replacing it would end every token. */
export async function ensureSigningSecret(): Promise<void> {
  const secrets = SecretList.parse(await wranglerJson(["secret", "list", "--format", "json"]));
  if (!secrets.some(({ name }) => name === "SIGNING_SECRET"))
    await wrangler(["secret", "put", "SIGNING_SECRET"], newSecret());
}

export async function wranglerLogin(): Promise<void> {
  await wrangler(["login"]);
}

export async function wranglerJson(args: string[]): Promise<unknown> {
  const output = await wrangler(args, "");
  // Notices, such as one about a proxy, come first.
  return JSON.parse(output.slice(output.search(/^[[{]/m)));
}

/** Comes before any other use of wrangler. */
export async function prepareWrangler(): Promise<void> {
  if (isOlder(process.versions.node, OLDEST_NODE)) {
    throw new UserError(
      `Cloudflare's wrangler needs Node ${OLDEST_NODE} or later, and this is ${process.versions.node}. Only \`deploy\` needs it.`,
    );
  }
  // Fetched now, so that Ctrl-C during the wait leaves no secret on disk.
  await packageFolder("wrangler");
  configure();
  // Under a coding agent, wrangler gives an account that has no workers.dev subdomain this name, or else the folder's.
  writeJsonFile(workPath("package.json"), { name: `relay-${randomBytes(5).toString("hex")}`, private: true });
}

/** wrangler.toml, less the build (the bundle is made) and the required secrets (the signing secret comes second). */
function configure(worker?: Worker): void {
  const { build: _, secrets: __, ...config } = toml().parse(wranglerToml);
  writeJsonFile(workPath("wrangler.json"), { ...config, ...worker, main: workerBundlePath(), send_metrics: false });
}

/** With `input`, returns what wrangler prints. Without, wrangler has the terminal, to log in and to ask its questions. */
async function wrangler(args: string[], input?: string): Promise<string> {
  const program = join(await packageFolder("wrangler"), "bin/wrangler.js");
  const { status, stdout } = spawnSync(process.execPath, [program, ...args, "--config", workPath("wrangler.json")], {
    cwd: workPath(),
    env: {
      ...process.env,
      WRANGLER_OUTPUT_FILE_PATH: workPath("output.ndjson"),
      // Its log file would keep all that it prints, and that may be the login's token.
      ...(input !== undefined && { WRANGLER_WRITE_LOGS: "false" }),
    },
    input,
    encoding: "utf8",
    // Its progress goes to stderr, which leaves stdout to `--json`.
    stdio: input === undefined ? ["inherit", process.stderr, "inherit"] : ["pipe", "pipe", "inherit"],
  });
  if (status !== 0)
    throw new UserError(`\`wrangler ${args[0]}\` failed, as it says above. Fix that, and deploy again.`);
  return stdout;
}

function deployedUrl(): string {
  const file = workPath("output.ndjson");
  const records = existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : [];
  const url = records
    .flatMap((line) => DeployRecord.safeParse(JSON.parse(line)).data?.targets ?? [])
    .find((target) => target.startsWith("https://"));
  if (!url) throw new UserError("wrangler reported no workers.dev address, so nothing was enrolled.");
  return url;
}
