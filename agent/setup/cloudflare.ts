// Which account the relay is on, and under which name. Wrangler has the login, but no command that lists Workers.
import { randomBytes } from "node:crypto";
import { json } from "node:stream/consumers";
import * as z from "zod/mini";
import { describeFailure, sendRequest } from "../host/hub-client.ts";
import { ask, canAsk, confirm } from "../system/ask.ts";
import { statePath } from "../system/state.ts";
import { UserError } from "../system/user-error.ts";
import { type Worker, wranglerJson, wranglerLogin } from "./wrangler.ts";

/** The bare name is that of the first release, and of a deploy with plain wrangler. */
const RELAY_NAME = /^slashwire(-[0-9a-f]{20})?$/;

const Credential = z.union([z.object({ token: z.string() }), z.object({ key: z.string(), email: z.string() })]);
const Accounts = z.object({ accounts: z.array(z.object({ id: z.string(), name: z.string() })) });
const Scripts = z.object({ result: z.array(z.object({ id: z.string() })) });
const Refusal = z.object({ errors: z.array(z.object({ message: z.string() })) });

/** The account's relay, or else a name for one. Anyone who can guess its address can use up the free plan's day. */
export async function findWorker(knownUrl: string | undefined): Promise<Worker> {
  const credential = await logIn();
  const account_id = process.env.CLOUDFLARE_ACCOUNT_ID || (await chooseAccount());
  const names = (await workerNames(account_id, credential)).filter((name) => RELAY_NAME.test(name)).sort();
  const known = names.find((name) => knownUrl?.startsWith(`https://${name}.`));
  if (!known && knownUrl && RELAY_NAME.test(/^https:\/\/([^.]+)\..*\.workers\.dev/.exec(knownUrl)?.[1] ?? ""))
    await confirmLeaving(knownUrl);
  return { account_id, name: known ?? names[0] ?? `slashwire-${randomBytes(10).toString("hex")}` };
}

/** The wrong login would otherwise turn an upgrade into a second relay, and replace this machine's tokens for the first. */
async function confirmLeaving(url: string): Promise<void> {
  const warning = `This machine's relay, ${url}, is not on this Cloudflare account.`;
  if (canAsk() && (await confirm(`${warning} Leave it, and its devices, for one here?`))) return;
  throw new UserError(
    `${warning} Nothing was deployed. Log in to its account or, to leave it, remove \`relay\` from ${statePath("config.json")}.`,
  );
}

async function logIn(): Promise<z.infer<typeof Credential>> {
  const credential = async (): Promise<z.infer<typeof Credential>> =>
    Credential.parse(await wranglerJson(["auth", "token", "--json"]));
  try {
    return await credential();
  } catch (error) {
    if (!canAsk()) throw error;
    await wranglerLogin();
    return credential();
  }
}

async function chooseAccount(): Promise<string> {
  const { accounts } = Accounts.parse(await wranglerJson(["whoami", "--json"]));
  const list = accounts.map(({ id, name }, index) => `  ${index + 1}. ${name} (${id})\n`).join("");
  const choice = accounts.length > 1 && canAsk() ? Number(await ask(`${list}Which account, by its number?`)) : 0;
  const account = accounts.length === 1 ? accounts[0] : accounts[choice - 1];
  if (account) return account.id;
  throw new UserError(`Set CLOUDFLARE_ACCOUNT_ID to the account that should have the relay.\n${list}`.trim());
}

/** Fails if it cannot tell, since taking that for "none" would make a second relay. */
async function workerNames(account: string, credential: z.infer<typeof Credential>): Promise<string[]> {
  const api = process.env.CLOUDFLARE_API_BASE_URL || "https://api.cloudflare.com/client/v4";
  const headers =
    "token" in credential
      ? { authorization: `Bearer ${credential.token}` }
      : { "x-auth-key": credential.key, "x-auth-email": credential.email };
  try {
    const response = await sendRequest(new URL(`${api}/accounts/${account}/workers/scripts`), { headers });
    const body = await json(response);
    if (response.statusCode === 200) return Scripts.parse(body).result.map(({ id }) => id);
    throw new Error(Refusal.safeParse(body).data?.errors[0]?.message ?? `HTTP ${response.statusCode}`);
  } catch (error) {
    throw new UserError(`Cannot list the account's Workers, so nothing was deployed: ${describeFailure(error)}`);
  }
}
