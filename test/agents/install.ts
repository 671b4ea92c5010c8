import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const PINNED = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@openai/codex": "0.177.4",
  "opencode-ai": "1.19.5",
  "@google/gemini-cli": "0.72.0",
  "@earendil-works/pi-coding-agent": "1.11.0",
  "@github/copilot": "1.0.102",
};

export const usingLatest = process.env.SLASHWIRE_AGENTS === "latest";
export const agentsFolder = resolve(".cache/agents", usingLatest ? "latest" : "pinned");

/** The real agent's executable, from its npm package. */
export const agentProgram = (kind) => join(agentsFolder, "node_modules/.bin", kind);

/** The npm package whose program has this name. */
export const packageOf = (kind) => Object.keys(PINNED).find((name) => new RegExp(`(^|/)${kind}(-|$)`).test(name));

function installedVersion(name) {
  const manifest = join(agentsFolder, "node_modules", name, "package.json");
  return existsSync(manifest) ? JSON.parse(readFileSync(manifest, "utf8")).version : undefined;
}

/** The agents take over 1 GB, so they are installed on demand and are not devDependencies. */
export default function install() {
  const names = Object.keys(PINNED);
  if (!usingLatest && names.every((name) => installedVersion(name) === PINNED[name])) return;

  const dependencies = Object.fromEntries(names.map((name) => [name, usingLatest ? "latest" : PINNED[name]]));
  rmSync(agentsFolder, { recursive: true, force: true });
  mkdirSync(agentsFolder, { recursive: true });
  writeFileSync(join(agentsFolder, "package.json"), JSON.stringify({ private: true, dependencies }));
  execFileSync("npm", ["install", "--prefix", agentsFolder, "--loglevel=error"], { stdio: "inherit" });
  for (const name of names) console.log(`${name} ${installedVersion(name)} (pinned: ${PINNED[name]})`);
}
