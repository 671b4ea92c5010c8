// Asks the real pi for its commands, in its RPC mode.
import { dirname, join } from "node:path";
import { writeFiles } from "../../support/files.ts";
import { confinedTo } from "../../support/mock-model.ts";
import { agentProgram, agentsFolder } from "../install.ts";
import { askInJsonLines } from "./json-lines.ts";

const OFFLINE = { PI_OFFLINE: "1", PI_TELEMETRY: "0", npm_config_offline: "true", npm_config_update_notifier: "false" };

/** RPC lists a prompt of such a name, but the terminal interface answers the name itself. */
const BUILTINS = `settings model tree thinking scoped-models export import share bug copy name session changelog hotkeys
  fork clone trust login logout new compact resume reload quit llama mcp debug arminsayshi dementedelves`.split(/\s+/);

/** The prompts and skills that can be typed: none, if pi refuses to start. */
export async function askPi({ cwd, args, env }, url) {
  const mock = { baseUrl: url, api: "anthropic-messages", apiKey: "sk-made-up", models: [{ id: "mock" }] };
  const agentFolder = (env.PI_CODING_AGENT_DIR ?? "~/.pi/agent").replace(/^~/, env.HOME);
  writeFiles(agentFolder, { "models.json": { json: { providers: { mock } } } });
  const variables = { PATH: dirname(process.execPath), NODE_COMPILE_CACHE: join(agentsFolder, "compiled") };
  const { data } = await askInJsonLines(
    agentProgram("pi"),
    ["--mode", "rpc", "--no-session", "--model", "mock/mock", ...args],
    { cwd, env: { ...variables, ...OFFLINE, ...confinedTo(url), ...env } },
    [{ id: "1", type: "get_commands" }],
    ({ id }) => id === "1",
  ).catch((error) => {
    if (/^Error: (Failed to read|Invalid) trust store/m.test(error.message)) return { data: { commands: [] } };
    throw error;
  });
  return data.commands
    .filter(({ name, source }) => source !== "extension" && /^\S+$/.test(name) && !BUILTINS.includes(name))
    .map(({ name, description, source, sourceInfo: { scope, origin } }) => ({
      name,
      description,
      source: origin === "package" ? "plugin" : { prompt: "command", skill: "skill" }[source],
      ...(scope === "temporary" ? {} : { scope }),
    }));
}
