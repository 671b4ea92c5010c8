import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { expect, onTestFinished, test } from "vitest";
import { COMPATIBILITY_DATE } from "../../agent/setup/workerd.ts";
import { cloudflareApi, WORKER_HOSTNAME } from "../support/cloudflare-api.ts";
import { tempFolder } from "../support/files.ts";
import { httpsProxy, tlsFront } from "../support/network.ts";
import { client } from "../support/slashwire.ts";
import { connectHost, newMachine } from "./setup.ts";

const SLOW = { timeout: 240_000 };
/** wrangler needs the tests' own Node, which may be newer than the product's. */
const ON_NEW_NODE = { node: process.execPath };

/** An account, and machines that are logged in to it and can reach nothing else. */
async function newAccount() {
  const folder = tempFolder(onTestFinished);
  const api = await cloudflareApi(folder, onTestFinished);
  const front = await tlsFront(folder, WORKER_HOSTNAME, api.relayPort, onTestFinished);
  const proxy = await httpsProxy({ [`${WORKER_HOSTNAME}:443`]: front.port }, onTestFinished);
  const variables = {
    CLOUDFLARE_API_BASE_URL: api.url,
    CLOUDFLARE_API_TOKEN: "made-up",
    CLOUDFLARE_ACCOUNT_ID: "0123456789abcdef0123456789abcdef",
    WRANGLER_HIDE_BANNER: "true",
    HTTPS_PROXY: proxy.url,
    NO_PROXY: "127.0.0.1",
    NODE_EXTRA_CA_CERTS: front.certificate,
  };
  return {
    api,
    loggedIn: () => newMachine({}, variables),
    direct: (token) => client(`http://127.0.0.1:${api.relayPort()}`, token),
  };
}

test("deploying again keeps every token, also from a machine with no state", SLOW, async () => {
  const { api, loggedIn, direct } = await newAccount();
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
  }

  const { token, url } = await laptop.json(["pair", "phone", "--token"]);
  expect(url).toBe(`https://${WORKER_HOSTNAME}/hosts/laptop`);
  await connectHost(laptop);
  expect((await direct(token).get("/panes")).body).toEqual({ panes: [] });

  const config = () => readFileSync(join(laptop.root, "state/config.json"), "utf8");
  const before = config();
  await laptop.json(["deploy"], ON_NEW_NODE);
  expect(config()).toBe(before);

  const reinstalled = loggedIn();
  expect(await reinstalled.json(["deploy", "--name", "fresh", "--allow-run"], ON_NEW_NODE)).toMatchObject({
    allow_run: true,
  });
  expect(await reinstalled.json(["status"])).toMatchObject({
    hosts: [{ name: "fresh" }, { name: "laptop" }],
    devices: [{ name: "phone" }],
  });
  expect((await direct(token).get("/hosts")).status).toBe(200);
  expect(api.secrets.SIGNING_SECRET).toBe(secret);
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
