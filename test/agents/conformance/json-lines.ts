import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

/** Starts a program, writes it some JSON lines, and returns the first line of its own that `isAnswer` accepts. */
export async function askInJsonLines(program, args, { cwd, env }, requests, isAnswer) {
  const child = spawn(program, args, { cwd, env, detached: true });
  // Codex's launcher has the real program as a child, which must not go on writing to a folder that is being removed.
  const stop = () => child.exitCode ?? child.signalCode ?? process.kill(-child.pid, "SIGKILL");
  const deadline = setTimeout(stop, 120_000);
  const exited = once(child, "exit");
  const complaints = text(child.stderr);
  child.stdin.on("error", () => {}).write(requests.map((request) => `${JSON.stringify(request)}\n`).join(""));
  try {
    // Not readline, which also ends a line at U+2028, inside a JSON string.
    let rest = "";
    for await (const chunk of child.stdout.setEncoding("utf8")) {
      const lines = (rest + chunk).split("\n");
      rest = lines.pop();
      const answer = lines.find((line) => line.startsWith("{") && isAnswer(JSON.parse(line)));
      if (answer) return JSON.parse(answer);
    }
  } finally {
    clearTimeout(deadline);
    stop();
    await exited;
  }
  throw new Error(`${program} ended without answering: ${await complaints}`);
}
