// Asks the real Copilot CLI for its commands. No one way of asking tells all that its menu goes by.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { confinedTo } from "../../support/mock-model.ts";
import { SETUPS } from "../../support/real-agent-setup.ts";
import { agentProgram } from "../install.ts";
import { askInJsonLines } from "./json-lines.ts";

/** The names that layouts use and that the terminal interface answers itself. */
const BUILTINS = ["clear", "model", "yolo"];

export async function askCopilot({ cwd, args, env }, url) {
  const { variables } = SETUPS.copilot({ env, project: cwd, url });
  const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
  const options = { cwd, env: { PATH, ...variables, ...confinedTo(url), ...env } };
  const hasSettings = existsSync(join(env.COPILOT_HOME ?? join(env.HOME, ".copilot"), "settings.json"));
  const commands = await (hasSettings ? listedSkills(args, options) : protocolCommands(args, options));
  return commands
    .filter(({ name }) => !BUILTINS.includes(name))
    .map(({ name, description }) => ({ name, description }));
}

/** The Agent Client Protocol reads no settings. It gives every skill the same hint. */
async function protocolCommands(args, options) {
  const { params } = await askInJsonLines(
    agentProgram("copilot"),
    ["--acp", ...args],
    options,
    [
      { jsonrpc: "2.0", id: 1, method: "initialize", params: { protocolVersion: 1, clientCapabilities: {} } },
      { jsonrpc: "2.0", id: 2, method: "session/new", params: { cwd: options.cwd, mcpServers: [] } },
    ],
    ({ params }) => params?.update?.sessionUpdate === "available_commands_update",
  );
  return params.update.availableCommands.filter(({ input }) => input?.hint === "instructions for the skill");
}

/** This knows nothing of `user-invocable`, nor of a plugin's name. In layouts with settings, that is its folder's. */
async function listedSkills(args, options) {
  const { stdout } = await promisify(execFile)(agentProgram("copilot"), [...args, "skill", "list", "--json"], options);
  const pluginOf = (path) => basename(path.replace(/\/(skills|commands)(\/.*)?$/, ""));
  return JSON.parse(stdout)
    .filter(({ source, enabled }) => enabled && source !== "builtin")
    .map((skill) => (skill.source === "plugin" ? { ...skill, name: `${pluginOf(skill.path)}:${skill.name}` } : skill));
}
