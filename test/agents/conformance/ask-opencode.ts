// Asks the real OpenCode for its commands, through `opencode serve`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { confinedTo } from "../../support/mock-model.ts";
import { agentProgram } from "../install.ts";

const OFFLINE = {
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  OPENCODE_DISABLE_FFF: "1",
  // It installs its plugin package into every config folder.
  npm_config_offline: "true",
};

const isBuiltin = ({ name, source, template }) =>
  ({
    init: source === "command" && template.includes("AGENTS.md"),
    review: source === "command" && template.includes("code reviewer"),
    "customize-opencode": source === "skill" && !template.includes("Base directory for this skill"),
  })[name] === true;

/** What can be typed in OpenCode besides its built-ins: nothing, if it rejects its configuration. */
export async function askOpenCode({ cwd, env }, url, root) {
  const scratch = mkdtempSync(join(root, "state-"));
  const state = { TMPDIR: scratch, XDG_DATA_HOME: scratch, XDG_STATE_HOME: scratch, XDG_CACHE_HOME: scratch };
  const model = { ANTHROPIC_BASE_URL: `${url}/v1`, ANTHROPIC_API_KEY: "sk-made-up" };
  const server = spawn(agentProgram("opencode"), ["serve", "--hostname", "127.0.0.1", "--port", "0"], {
    cwd,
    env: { PATH: "/usr/bin:/bin", ...OFFLINE, ...confinedTo(url), ...model, ...state, ...env },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: 150_000,
    killSignal: "SIGKILL",
  });
  const closed = once(server, "close");
  let complaints = "";
  server.stderr.on("data", (chunk) => (complaints += chunk));
  try {
    for await (const line of createInterface(server.stdout)) {
      const address = line.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0];
      if (address) return await commandsAt(address);
    }
    await closed;
    if (/config/i.test(complaints)) return [];
    throw new Error(`OpenCode did not start: ${complaints}`);
  } finally {
    server.kill("SIGKILL");
    await closed;
  }
}

async function commandsAt(url) {
  // The next server may get the same port, so the connection is not kept.
  const response = await fetch(`${url}/command`, { headers: { connection: "close" } });
  const body = await response.json();
  if (/^Config\w+Error$/.test(body.name)) return [];
  if (!response.ok) throw new Error(`OpenCode answered ${response.status}: ${JSON.stringify(body)}`);
  return body
    .filter((command) => !isBuiltin(command) && /^\S+$/.test(command.name))
    .map(({ name, description, source }) => ({ name, ...(description ? { description } : {}), source }));
}
