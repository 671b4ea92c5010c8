// Small programs named like the agents, for tests that need a process in a pane but not the agent itself.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { writeFiles } from "./files.ts";

/** Like an agent, it reads single keys and asks for bracketed pastes. Its variables change that. */
const SCRIPT = `
const { RECORD, TITLE, LINE_MODE, SHOW = "", CHILD, CHILD_STDIO = "inherit" } = process.env;
if (TITLE) process.title = TITLE;
if (!LINE_MODE && process.stdin.isTTY) process.stdin.setRawMode(true);
process.stdin.on("data", (bytes) => RECORD && require("node:fs").appendFileSync(RECORD, bytes));
setInterval(() => {}, 60_000);
const show = () => process.stderr.write("\\x1b[?2004h" + SHOW + "started " + process.pid + "\\r\\n");
if (CHILD) {
  const [program, ...args] = JSON.parse(CHILD);
  const env = { ...process.env, CHILD: "" };
  const child = require("node:child_process").spawn(program, args, { env, stdio: CHILD_STDIO });
  child.stderr?.once("data", show);
} else show();
`;

/** Writes a Node script at `path` under `root`, and returns the command that runs it. */
export function standIn(root, path) {
  writeFiles(root, { [path]: SCRIPT });
  return [process.execPath, join(root, path)];
}

/** Resolves to the pid of the stand-in that has most lately started in a tmux pane. */
export async function started(pane, count = 1) {
  const pids = () => [...pane.capture().matchAll(/started (\d+)/g)].map(([, pid]) => Number(pid));
  await vi.waitFor(() => expect(pids().length, pane.capture()).toBeGreaterThanOrEqual(count), PATIENCE);
  return pids().at(-1);
}

/** What a stand-in with `RECORD=path` has been sent. */
export const recorded = (path) => (existsSync(path) ? readFileSync(path, "utf8") : "");

export const PATIENCE = { timeout: 20_000, interval: 25 };
