import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { expect, onTestFinished, test } from "vitest";
import { COMPATIBILITY_DATE } from "../../agent/setup/workerd.ts";
import { connectHost, newMachine } from "../e2e/setup.ts";
import { ACCOUNT_ID, cloudflareApi } from "../support/cloudflare-api.ts";
import { tempFolder, writeFiles } from "../support/files.ts";
import { httpsProxy, tlsFront } from "../support/network.ts";
import { client } from "../support/slashwire.ts";

const API_TOKEN = "a-made-up-api-token";
const SLOW = { timeout: 240_000 };
/** wrangler needs the tests' own Node, which may be newer than the product's. */
const ON_NEW_NODE = { node: process.execPath };

/** An account, and machines that are logged in to it and can reach nothing else. */
async function newAccount(options = {}) {
  const folder = tempFolder(onTestFinished);
  const api = await cloudflareApi(folder, onTestFinished, options);
  const front = await tlsFront(folder, "*.acme.workers.dev", api.relayPort, onTestFinished);
  const isWorker = (address) => api.names.has(address.replace(".acme.workers.dev:443", ""));
  const proxy = await httpsProxy(
    new Proxy({}, { get: (_, address) => isWorker(address) && front.port }),
    onTestFinished,
  );
  const variables = {
    CLOUDFLARE_API_BASE_URL: api.url,
    CLOUDFLARE_API_TOKEN: API_TOKEN,
    CLOUDFLARE_ACCOUNT_ID: ACCOUNT_ID,
    WRANGLER_HIDE_BANNER: "true",
    HTTPS_PROXY: proxy.url,
    NO_PROXY: "127.0.0.1",
    NODE_EXTRA_CA_CERTS: front.certificate,
  };
  return {
    api,
    loggedIn: (more = {}) => newMachine({}, { ...variables, ...more }),
    direct: (token) => client(`http://127.0.0.1:${api.relayPort()}`, token),
  };
}

test("deploying again keeps every token, also from a machine with no state", SLOW, async () => {
  const { api, loggedIn, direct } = await newAccount({ earlier: ["blog", "slashwire-docs"] });
  const laptop = loggedIn();
  const first = await laptop.run(["deploy", "--name", "laptop"], ON_NEW_NODE);
  expect(first, first.stderr).toMatchObject({ code: 0, stdout: expect.stringContaining("slashwire service install") });
  expect(api.uploads[0].migrations).toEqual({ new_tag: "v1", steps: [{ new_sqlite_classes: ["Hub"] }] });

  expect(api.uploads[0].code_update_strategy).toEqual({ mode: "immediate" });

  const secret = api.secrets.SIGNING_SECRET;
  const files = readdirSync(laptop.root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  for (const text of [
    first.stdout,
    first.stderr,
    ...files.map((file) => readFileSync(join(file.parentPath, file.name), "utf8")),
  ]) {
    expect(text).not.toContain(secret);
    expect(text).not.toContain(API_TOKEN);
  }

  const { token, url } = await laptop.json(["pair", "phone", "--token"]);
  expect(url).toMatch(/^https:\/\/slashwire-[0-9a-f]{20}\.acme\.workers\.dev\/hosts\/laptop$/);
  await connectHost(laptop);
  expect((await direct(token).get("/panes")).body).toEqual({ panes: [] });

  const config = () => readFileSync(join(laptop.root, "state/config.json"), "utf8");
  const before = config();
  await laptop.json(["deploy"], ON_NEW_NODE);
  expect(config()).toBe(before);

  const reinstalled = loggedIn({ CLOUDFLARE_ACCOUNT_ID: undefined });
  expect(await reinstalled.json(["deploy", "--name", "fresh", "--allow-run"], ON_NEW_NODE)).toMatchObject({
    allow_run: true,
  });
  expect(await reinstalled.json(["status"])).toMatchObject({
    hosts: [{ name: "fresh" }, { name: "laptop" }],
    devices: [{ name: "phone" }],
  });
  expect((await direct(token).get("/hosts")).status).toBe(200);
  expect(api.secrets.SIGNING_SECRET).toBe(secret);
  expect(api.names.size).toBe(3);
});

test("setup goes from a login to a QR code, keeps an earlier relay's name, and can be run again", SLOW, async () => {
  const { api, loggedIn, direct } = await newAccount({ earlier: ["slashwire"] });
  const laptop = loggedIn();
  const args = ["setup", "--name", "laptop", "--no-service"];
  const first = await laptop.run([...args, "--allow-run"], ON_NEW_NODE);
  const [, invitation] =
    /laptop is online[^#]*█[^#]*https:\/\/slashwire\.acme\.workers\.dev\/#pair=(\S+)/.exec(first.stdout) ?? [];
  expect(invitation, first.stderr).toBeDefined();
  const phone = direct((await direct(invitation).post("/redeem", { role: "device" })).body.token);
  expect((await phone.get("/hosts")).body.hosts).toMatchObject([{ name: "laptop", online: true, can_run: true }]);

  expect(await laptop.run(args)).toMatchObject({ code: 0, stdout: expect.stringMatching(/may now run[^#]*phone-2/) });
  expect(api.uploads).toHaveLength(1);
});

test("a login to another account does not take the machine from its relay", SLOW, async () => {
  const { api, loggedIn } = await newAccount();
  const laptop = loggedIn();
  const relay = { url: "https://slashwire.other.workers.dev", name: "laptop", host_token: "h", owner_token: "o" };
  writeFiles(laptop.root, { "state/config.json": { json: { relay } } });
  expect((await laptop.run(["deploy"], ON_NEW_NODE)).stderr).toContain("is not on this Cloudflare account");
  expect(api.uploads).toEqual([]);
});

test("under a coding agent, an account with no subdomain gets a random one", SLOW, async () => {
  const { api, loggedIn } = await newAccount({ subdomain: null });
  api.failing = (route) => route === "PUT scripts/slashwire";
  await loggedIn({ AI_AGENT: "crush" }).run(["deploy"], ON_NEW_NODE);
  expect(api.subdomain).toMatch(/^relay-[0-9a-f]{10}$/);
});

test("it deploys nothing when it cannot tell the account, or whether that has a relay", SLOW, async () => {
  const { api, loggedIn } = await newAccount();
  api.accounts.push({ id: "f".repeat(32), name: "Work" });
  api.failing = (route) => route === "GET scripts";
  const deploy = async (variables) => (await loggedIn(variables).run(["deploy"], ON_NEW_NODE)).stderr;
  expect(await deploy({ CLOUDFLARE_ACCOUNT_ID: undefined })).toMatch(/Set CLOUDFLARE_ACCOUNT_ID.*\n.*Acme.*\n.*Work/);
  expect(await deploy()).toContain("Cannot list the account's Workers");
  expect(api.uploads).toEqual([]);
});

test("a failure to list the secrets never replaces the signing secret", SLOW, async () => {
  const { api, loggedIn } = await newAccount();
  api.secrets.SIGNING_SECRET = "an earlier deployment's signing secret";
  api.failing = (route) => route.startsWith("GET") && route.endsWith("/secrets") && api.uploads.length > 0;
  expect(await loggedIn().run(["deploy"], ON_NEW_NODE)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("`wrangler secret` failed"),
  });
  expect(api.secrets.SIGNING_SECRET).toBe("an earlier deployment's signing secret");
});

test("--dry-run passes the real wrangler and uploads nothing", SLOW, async () => {
  const { api, loggedIn } = await newAccount();
  const { code, stderr } = await loggedIn().run(["deploy", "--dry-run"], ON_NEW_NODE);
  expect([code, api.uploads]).toEqual([0, []]);
  expect(stderr).toContain("env.HUB (Hub)");
});

test("on an old Node it says which one it needs", async () => {
  const old = 'Object.defineProperty(process.versions, "node", { value: "20.20.0" });';
  const laptop = newMachine({ "old.cjs": old }, { NODE_OPTIONS: "--require ./old.cjs" });
  expect(await laptop.run(["deploy", "--dry-run"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("22.19"),
  });
});

test("`local` runs the Worker as Cloudflare would", () => {
  expect(parse(readFileSync("wrangler.toml", "utf8")).compatibility_date).toBe(COMPATIBILITY_DATE);
});
