// A throwaway home whose login shell finds the given programs, a few tools, and nothing else of this machine's.
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "./files.ts";
import { quote } from "./tmux.ts";

const TOOLS = ["sh", "bash", "env", "git", "id", "ps", "uname", "which"];

/** `programs` maps a command's name to its path. The profile wanders off, as some do. */
export function writeLoginProfile({ root, env }, programs, variables = {}) {
  const bin = join(root, "login-bin");
  mkdirSync(bin, { recursive: true });
  const tools = TOOLS.map((name) => [name, [`/usr/bin/${name}`, `/bin/${name}`].find(existsSync)]);
  for (const [name, path] of [...tools, ["node", process.execPath], ...Object.entries(programs)]) {
    if (path) symlinkSync(path, join(bin, name));
  }
  const exported = Object.entries({ ...variables, PATH: bin, HISTFILE: "" });
  const lines = exported.map(([name, value]) => `export ${name}=${quote(value)}`);
  writeFiles(env.HOME, { ".profile": [...lines, "cd /", ""].join("\n") });
}
