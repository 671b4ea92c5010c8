import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** Starts a program, writes it some JSON lines, and returns the first line of its own that `isAnswer` accepts. */
export async function askInJsonLines(program, args, { cwd, env }, requests, isAnswer) {
  const child = spawn(program, args, { cwd, env, timeout: 120_000, killSignal: "SIGKILL" });
  const exited = once(child, "exit");
  let complaints = "";
  child.stderr.on("data", (chunk) => (complaints += chunk));
  child.stdin.on("error", () => {}).write(requests.map((request) => `${JSON.stringify(request)}\n`).join(""));
  try {
    for await (const line of createInterface(child.stdout)) {
      if (line.startsWith("{") && isAnswer(JSON.parse(line))) return JSON.parse(line);
    }
  } finally {
    child.kill("SIGKILL");
    await exited;
  }
  throw new Error(`${program} ended without answering: ${complaints}`);
}
