import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { agentProgram } from "../install.ts";

const PRINT_MODE = ["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
const INITIALIZE = { type: "control_request", request_id: "1", request: { subtype: "initialize" } };

/** The mock is both the model and the proxy, so nothing leaves the machine. */
const offline = (url) => ({
  ANTHROPIC_API_KEY: "sk-made-up",
  ANTHROPIC_BASE_URL: url,
  HTTP_PROXY: url,
  HTTPS_PROXY: url,
  NO_PROXY: "127.0.0.1",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
});

/** Claude Code's own list, which it gives before any model is called. */
export async function claudeCommands({ cwd, args, env }, modelUrl) {
  const child = spawn(agentProgram("claude"), [...PRINT_MODE, ...args], {
    cwd,
    env: { PATH: "/usr/bin:/bin", ...offline(modelUrl), ...env },
    timeout: 120_000,
  });
  const closed = once(child, "close");
  let errors = "";
  child.stderr.on("data", (chunk) => (errors += chunk));
  child.stdin.on("error", () => {}).write(`${JSON.stringify(INITIALIZE)}\n`);
  try {
    for await (const line of createInterface(child.stdout)) {
      const message = JSON.parse(line);
      if (message.type === "control_response") return message.response.response.commands;
    }
  } finally {
    child.kill("SIGKILL");
    await closed;
  }
  throw new Error(`Claude Code ended without answering: ${errors}`);
}
