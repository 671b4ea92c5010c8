// A stand-in for the part of Cloudflare's API that `wrangler deploy` and `wrangler secret` use. It runs what is uploaded.
import { writeFileSync } from "node:fs";
import http from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { startWorkerd } from "../../agent/setup/workerd.ts";
import { listen } from "./network.ts";

export const ACCOUNT_ID = "0123456789abcdef0123456789abcdef";
const NOT_FOUND = { code: 10007, message: "This Worker does not exist on your account." };

/** The account has room for one relay, under any name. `earlier` are the names of Workers that it already has. */
export async function cloudflareApi(folder, onEnd, { earlier = [], subdomain = "acme" } = {}) {
  const names = new Set(earlier);
  const account = {
    names,
    subdomain,
    accounts: [{ id: ACCOUNT_ID, name: "Acme" }],
    secrets: {},
    uploads: [],
    failing: undefined,
    relayPort: () => new URL(workerd.url).port,
  };
  const bundle = join(folder, "worker.js");
  let workerd;
  onEnd(() => workerd?.stop());

  async function restart() {
    await workerd?.stop();
    workerd = await startWorkerd({ bundle, folder, port: 0, secrets: account.secrets });
  }

  async function upload(request, worker) {
    names.add(worker);
    const form = await request.formData();
    const metadata = JSON.parse(form.get("metadata"));
    writeFileSync(bundle, await form.get(metadata.main_module).text());
    if (!metadata.keep_bindings?.includes("secret_text")) account.secrets = {};
    for (const { type, name, text } of metadata.bindings) if (type === "secret_text") account.secrets[name] = text;
    account.uploads.push(metadata);
    await restart();
    const id = crypto.randomUUID();
    return { id, deployment_id: id, resources: { script: { etag: "etag" } } };
  }

  async function putSecret(request) {
    const { name, text } = await request.json();
    account.secrets[name] = text;
    await restart();
    return { name, type: "secret_text" };
  }

  const script = (id) => ({ id, tag: "tag", last_deployed_from: "wrangler", migration_tag: "v1" });
  const ifDeployed = (result) => (_, worker) => (names.has(worker) ? result(worker) : Promise.reject(NOT_FOUND));
  const routes = {
    "GET user/tokens/verify": () => ({ status: "active" }),
    "GET user": () => ({ email: "someone@example.test" }),
    "GET accounts": () => account.accounts,
    "GET memberships": () => account.accounts.map((each) => ({ account: each })),
    "GET subdomain": () => (account.subdomain ? { subdomain: account.subdomain } : Promise.reject(NOT_FOUND)),
    "GET subdomains/relay": () => Promise.reject({ code: 10032, message: "That subdomain is available." }),
    "PUT subdomain": async (request) => ({ subdomain: Object.assign(account, await request.json()).subdomain }),
    "GET scripts": () => [...names].map(script),
    "GET services/slashwire": ifDeployed((worker) => ({
      default_environment: { environment: "production", script: script(worker) },
    })),
    "GET scripts/slashwire/deployments": ifDeployed(() => ({ deployments: [] })),
    "GET scripts/slashwire/secrets": ifDeployed(() =>
      Object.keys(account.secrets).map((name) => ({ name, type: "secret_text" })),
    ),
    "GET workers/slashwire": ifDeployed(() => ({ subdomain: { enabled: true, previews_enabled: false } })),
    "POST scripts/slashwire/subdomain": () => ({ enabled: true, previews_enabled: false }),
    "PUT scripts/slashwire": upload,
    // An upgrade without a migration goes this way.
    "POST scripts/slashwire/versions": upload,
    "POST scripts/slashwire/deployments": () => ({ id: crypto.randomUUID() }),
    "PATCH scripts/slashwire/script-settings": () => ({}),
    "PUT scripts/slashwire/secrets": putSecret,
  };

  const server = http.createServer(async (incoming, response) => {
    const path = /^\/client\/v4\/(?:accounts\/\w+\/workers\/)?([^?]*)/.exec(incoming.url)[1];
    // The routes leave out the random part of a name.
    const key = `${incoming.method} ${path.replace(/-[0-9a-f]{10,}/, "")}`;
    const request = new Response(await buffer(incoming), { headers: incoming.headers });
    const send = (status, body) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ messages: [], ...body }));
    try {
      if (!routes[key] || account.failing?.(key)) throw { code: 7003, message: `No route for ${key}` };
      send(200, { success: true, errors: [], result: await routes[key](request, path.split("/")[1]) });
    } catch ({ code, message }) {
      send(404, { success: false, errors: [{ code, message }], result: null });
    }
  });
  return Object.assign(account, { url: `http://127.0.0.1:${await listen(server, onEnd)}/client/v4` });
}
