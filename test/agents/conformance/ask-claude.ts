// Asks the real Claude Code for its commands, which it gives in print mode before any model is called.
import { confinedTo } from "../../support/mock-model.ts";
import { agentProgram } from "../install.ts";
import { askInJsonLines } from "./json-lines.ts";

const PRINT_MODE = ["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
const INITIALIZE = { type: "control_request", request_id: "1", request: { subtype: "initialize" } };
const PLACEHOLDER = /^(?:Custom command|Skill|Plugin command|Plugin skill)$/;

/** Its whole list, built-ins included. The mock at `url` is both model and proxy, so nothing leaves the machine. */
export async function claudeCommands({ cwd, args, env }, url) {
  const offline = {
    ANTHROPIC_API_KEY: "sk-made-up",
    ANTHROPIC_BASE_URL: url,
    ...confinedTo(url),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
  };
  const { response } = await askInJsonLines(
    agentProgram("claude"),
    [...PRINT_MODE, ...args],
    { cwd, env: { PATH: "/usr/bin:/bin", ...offline, ...env } },
    [INITIALIZE],
    ({ type }) => type === "control_response",
  );
  return response.response.commands;
}

/** The commands that come from files, without the decorations that the menu adds. */
export async function askClaude(launch, url) {
  const commands = await claudeCommands(launch, url);
  // A name outranks an alias when it is typed.
  const isFree = (alias) => !commands.some(({ name }) => name === alias);
  return commands
    .filter(({ builtin }) => !builtin)
    .map(({ name, description, descriptionEnding = "", argumentHint, aliases = [], source }) => {
      const text = description
        .slice(0, description.length - descriptionEnding.length)
        .replace(source ? / \((?:scoped to|from) .*\)$/ : /^\([^()]+\) /, "")
        .replaceAll("&lt;", "<")
        .replaceAll("&gt;", ">");
      return {
        name,
        description: PLACEHOLDER.test(text) ? "" : text,
        argument_hint: argumentHint,
        aliases: aliases.some(isFree) ? aliases.filter(isFree) : "",
        ...(source === "user" || source === "project" ? { scope: source } : {}),
        ...(source ? {} : { source: "plugin" }),
      };
    });
}
