// Asks the real Codex for its skills, through `codex app-server`.
import { dirname } from "node:path";
import { confinedTo } from "../../support/mock-model.ts";
import { agentProgram } from "../install.ts";
import { askInJsonLines } from "./json-lines.ts";

const SHELL_VARIABLES = "PATH HOME USER SHELL PWD TMPDIR TEMP TMP LANG TERM XDG_CONFIG_HOME".split(" ");
const SCOPES = { repo: "project", user: "user" };

const canBeMentioned = (name) => /^[A-Za-z0-9_:-]+$/.test(name) && !SHELL_VARIABLES.includes(name.toUpperCase());

/** What a typed `$name` loads: the first enabled skill of that name in Codex's list. Bundled skills are left out. */
export async function askCodex(launch, url) {
  return (await codexSkills(launch, url))
    .filter(({ name, enabled }) => enabled && canBeMentioned(name))
    .filter(({ name }, index, all) => all.findIndex((other) => other.name === name) === index)
    .filter(({ scope }) => scope !== "system")
    .map(({ name, description, scope, pluginId }) => ({
      name,
      description,
      source: pluginId ? "plugin" : "skill",
      scope: SCOPES[scope],
    }));
}

async function codexSkills({ cwd, args, env }, url) {
  // Codex fetches a catalogue whenever plugins are on, and has no switch for that.
  const confined = { ...confinedTo(url), OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "sk-made-up" };
  const { result } = await askInJsonLines(
    agentProgram("codex"),
    [...args, "-c", `openai_base_url="${url}/v1"`, "-c", "analytics.enabled=false", "app-server"],
    { cwd, env: { PATH: dirname(process.execPath), ...confined, ...env } },
    [
      { id: 1, method: "initialize", params: { clientInfo: { name: "slashwire", version: "0" } } },
      { method: "initialized" },
      { id: 2, method: "skills/list", params: { cwds: [cwd], forceReload: true } },
    ],
    ({ id }) => id === 2,
  );
  return result.data[0].skills;
}
