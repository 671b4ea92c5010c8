// A stand-in for the part of Cloudflare's API that `wrangler deploy` and `wrangler secret` use. It runs what is uploaded.
import { writeFileSync } from "node:fs";
import http from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { startWorkerd } from "../../agent/setup/workerd.ts";
import { listen } from "./network.ts";

export const WORKER_HOSTNAME = "slashwire.acme.workers.dev";
const NOT_FOUND = { code: 10007, message: "This Worker does not exist on your account." };

export async function cloudflareApi(folder, onEnd) {
  const account = { secrets: {}, uploads: [], failing: undefined, relayPort: () => new URL(workerd.url).port };
  const bundle = join(folder, "worker.js");
  let workerd;
  onEnd(() => workerd?.stop());

  async function restart() {
    await workerd?.stop();
    workerd = await startWorkerd({ bundle, folder, port: 0, secrets: account.secrets });
  }

  async function upload(request) {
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

  const script = () => ({ id: "slashwire", tag: "tag", last_deployed_from: "wrangler", migration_tag: "v1" });
  const ifDeployed = (result) => () => (account.uploads.length > 0 ? result() : Promise.reject(NOT_FOUND));
  const routes = {
    "GET subdomain": () => ({ subdomain: "acme" }),
    "GET scripts": () => (account.uploads.length > 0 ? [script()] : []),
    "GET services/slashwire": ifDeployed(() => ({
      default_environment: { environment: "production", script: script() },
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
    const key = `${incoming.method} ${/\/workers\/([^?]*)/.exec(incoming.url)?.[1] ?? incoming.url}`;
    const request = new Response(await buffer(incoming), { headers: incoming.headers });
    const send = (status, body) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ messages: [], ...body }));
    try {
      if (!routes[key] || account.failing?.(key)) throw { code: 7003, message: `No route for ${key}` };
      send(200, { success: true, errors: [], result: await routes[key](request) });
    } catch ({ code, message }) {
      send(404, { success: false, errors: [{ code, message }], result: null });
    }
  });
  return Object.assign(account, { url: `http://127.0.0.1:${await listen(server, onEnd)}/client/v4` });
}
