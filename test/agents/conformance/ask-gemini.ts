// Asks the real Gemini CLI for its commands, by starting its terminal interface in tmux with a hook preloaded.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { applyEdits, modify, parse } from "jsonc-parser";
import { confinedTo } from "../../support/mock-model.ts";
import { tmuxServer } from "../../support/tmux.ts";
import { agentProgram, agentsFolder } from "../install.ts";

const HOOK = join(import.meta.dirname, "gemini-hook.mjs");
const BAD_CONFIG_EXIT_CODE = 52;
const QUIET = ["general.enableAutoUpdate", "general.enableAutoUpdateNotification", "privacy.usageStatisticsEnabled"];

const ORIGINS = {
  "user-file": { source: "command", scope: "user" },
  "workspace-file": { source: "command", scope: "project" },
  skill: { source: "skill" },
};

/** What Gemini offers besides its built-ins: nothing, if it refuses to start. */
export async function askGemini(launch, url, root) {
  const commands = await geminiCommands(launch, url, mkdtempSync(join(root, "state-")));
  return commands
    .filter(({ name, kind }) => kind !== "built-in" && name !== "")
    .map(({ name, description, kind, extensionName }) => ({
      name,
      description,
      ...(extensionName ? { source: "plugin" } : ORIGINS[kind]),
    }));
}

/** Gemini's own records, built-ins included. */
async function geminiCommands({ cwd, args, env }, url, scratch) {
  const tmux = tmuxServer({ PATH: process.env.PATH, HOME: scratch, TMUX_TMPDIR: scratch }, () => {});
  const answerFile = join(scratch, "answer.json");
  try {
    switchOffTraffic(join(env.GEMINI_CLI_HOME || env.HOME, ".gemini/settings.json"));
    const pane = tmux.open([process.execPath, "--import", HOOK, agentProgram("gemini"), ...args], {
      cwd,
      variables: {
        ...env,
        ...confinedTo(url),
        GOOGLE_GEMINI_BASE_URL: url,
        ANSWER_FILE: answerFile,
        TMPDIR: scratch,
        GEMINI_API_KEY: "made-up-key",
        GEMINI_CLI_NO_RELAUNCH: "true",
        // Compiling 20 MB of JavaScript is a large part of each start.
        NODE_COMPILE_CACHE: join(agentsFolder, "compiled"),
      },
    });
    const { commands, code } = await answerIn(answerFile, pane);
    if (commands || code === BAD_CONFIG_EXIT_CODE) return commands ?? [];
    throw new Error(`Gemini exited with code ${code}`);
  } finally {
    tmux.kill();
  }
}

async function answerIn(file, pane) {
  for (const deadline = Date.now() + 150_000; Date.now() < deadline; await setTimeout(50)) {
    const text = existsSync(file) ? readFileSync(file, "utf8") : "";
    if (text.endsWith("\n")) return JSON.parse(text);
  }
  throw new Error(`Gemini gave no answer:\n${pane.capture()}`);
}

/** These have no variable or flag, so they go into the layout's settings, unless those are broken on purpose. */
function switchOffTraffic(path) {
  let text = existsSync(path) ? readFileSync(path, "utf8") : "{}";
  const errors = [];
  if (parse(text, errors)?.constructor !== Object || errors.length > 0) return;
  for (const key of QUIET) text = applyEdits(text, modify(text, key.split("."), false, {}));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
