// The real Worker on workerd, and a client that times each request.
import { writeFileSync } from "node:fs";
import http from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { callHub } from "../../agent/host/hub-client.ts";
import { enrol, newSecret } from "../../agent/setup/enrol.ts";
import { startWorkerd } from "../../agent/setup/workerd.ts";
import { ERROR_STATUS } from "../../shared/errors.ts";
import { LIST_DEADLINE_MS, RUN_DEADLINE_MS } from "../../shared/limits.ts";
import { builtFile } from "../support/slashwire.ts";
import { check, figure, root } from "./scenario.ts";

/** A deadline runs inside the hub. This allows for the way there and back on a busy machine. */
const GRACE_MS = 5_000;

/** The code of a request whose connection failed. */
export const NO_REPLY = "no reply";

export async function startRelay() {
  const secrets = { SIGNING_SECRET: newSecret(), OWNER_CODE: newSecret() };
  const bundle = await bundleWithProbes();
  // Another socket could take a port while the relay is down, so each start picks a new one.
  const start = () => startWorkerd({ bundle, folder: join(root, "relay"), port: 0, secrets });
  let workerd = await start();
  const url = new URL(workerd.url);
  const { token } = await callHub({ url: url.origin, token: secrets.OWNER_CODE }, "claim", { name: "owner" });
  const probe = async (name) => (await fetch(new URL(`/probe/${name}`, url))).text();
  let stops = 0;
  let isUp = true;

  /** Resolves to `{code, body, ms}`, where the code of a 200 is `ok`. Checks what must hold for every request. */
  async function request(token, path, { body = undefined, headers = {}, agent = false } = {}) {
    const allowedMs = (body ? RUN_DEADLINE_MS : LIST_DEADLINE_MS) + GRACE_MS;
    const before = { stops, isUp, time: performance.now() };
    const options = {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}`, "accept-encoding": "gzip", ...headers },
      signal: AbortSignal.timeout(allowedMs),
      agent,
    };
    const reply = await exchange(new URL(path, url), options, body).catch((error) => {
      const metRestart = !before.isUp || stops > before.stops;
      if (options.signal.aborted) check(false, `${path} had no answer after ${figure(allowedMs)} ms`);
      else check(metRestart, `${path} failed while the relay was up: ${error.message}`);
    });
    const ms = performance.now() - before.time;
    if (!reply) return { code: NO_REPLY, body: {}, ms };
    if (reply.status === 200) return { code: "ok", body: reply.body, ms };
    const { error, detail } = reply.body;
    check(ERROR_STATUS[error] === reply.status && detail, `${path} got an undocumented ${reply.status} ${error}`);
    return { code: error, body: reply.body, ms };
  }

  return {
    /** Its port follows a restart. */
    url,
    request,
    enrol: async (role, name) => (await enrol({ url: url.origin, token }, { role, name })).token,
    async countOnline() {
      const { body } = await request(token, "/members");
      return body.hosts?.filter(({ online }) => online).length;
    },
    /** Changes whenever the hub loses its memory. */
    incarnation: () => probe("incarnation"),
    /** As when Cloudflare moves the hub: its sockets and requests end, and the Worker stays up. */
    resetHub: () => probe("reset"),
    /** With SIGKILL. */
    async restart(whileDown) {
      isUp = false;
      stops++;
      await workerd.stop();
      await whileDown();
      workerd = await start();
      url.port = new URL(workerd.url).port;
      isUp = true;
    },
  };
}

async function exchange(url, options, body) {
  const response = await new Promise((resolve, reject) => {
    http.request(url, options, resolve).on("error", reject).end(JSON.stringify(body));
  });
  const bytes = await buffer(response);
  const text = response.headers["content-encoding"] === "gzip" ? gunzipSync(bytes) : bytes;
  return { status: response.statusCode, body: JSON.parse(text) };
}

/** Only an object itself can ask workerd for a reset, so the built Worker is wrapped, unchanged. */
async function bundleWithProbes() {
  const [entry, outfile] = [join(root, "entry.js"), join(root, "worker.js")];
  writeFileSync(
    entry,
    `import worker, { Hub as RealHub } from ${JSON.stringify(builtFile("worker.js"))};
     export class Hub extends RealHub {
       #incarnation = crypto.randomUUID();
       incarnation() { return this.#incarnation; }
       reset() { this.ctx.abort(); }
     }
     export default {
       fetch(request, env, context) {
         const probe = request.url.split("/probe/")[1];
         if (!probe) return worker.fetch(request, env, context);
         return env.HUB.getByName("main")[probe]().catch(() => "").then((text) => new Response(text));
       },
     };`,
  );
  const { build } = await import("esbuild");
  await build({ entryPoints: [entry], outfile, bundle: true, format: "esm", external: ["cloudflare:workers"] });
  return outfile;
}
