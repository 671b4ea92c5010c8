// A small program in a real tmux pane that passes for Claude Code, and records what it is sent. Needs no vitest.
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { writeFiles } from "./files.ts";

const START_MS = 30_000;

/**
 * Opens a pane on a `tmuxServer()`, in `<root>/<folder>`, and resolves once the composer shows.
 * A line that holds `[ask]` opens an approval, and one that holds `[work]` keeps it busy until Esc.
 */
export async function startStandInAgent(tmux, root, { folder = "project", width = 120, height = 40 } = {}) {
  const [program, project] = [join(root, "stand-in/claude"), join(root, folder)];
  const record = join(root, `stand-in/${randomUUID()}.jsonl`);
  if (!existsSync(program)) {
    writeFiles(root, { "stand-in/claude": { symlink: join(import.meta.dirname, "stand-in-program.ts") } });
  }
  mkdirSync(project, { recursive: true });
  const pane = tmux.open([process.execPath, program], { cwd: project, variables: { RECORD: record }, width, height });

  const deadline = Date.now() + START_MS;
  while (!pane.capture().includes("❯")) {
    if (Date.now() > deadline) throw new Error(`The stand-in agent did not start:\n${pane.capture()}`);
    await pause(25);
  }

  const events = (field) =>
    readFileSync(record, "utf8")
      .split("\n")
      .slice(0, -1)
      .flatMap((line) => JSON.parse(line)[field] ?? []);
  const [pid] = events("pid");
  return {
    pane,
    /** slashwire's id for the pane. */
    id: pane.id,
    pid,
    project,
    /** Each line that was sent with Enter, trimmed. */
    submitted: () => events("submitted"),
    /** How each approval was answered. */
    answers: () => events("answer"),
    /** Zero for as long as nothing at all has reached it. */
    bytesReceived: () => events("received").reduce((sum, count) => sum + count, 0),
    /** Opens the approval with no key sent. */
    openApproval: () => void process.kill(pid, "SIGUSR2"),
  };
}
