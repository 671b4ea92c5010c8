// What the user has set that bears on typing: the keys in tui.json, and the agents that Tab goes through.
import { join, relative, resolve } from "node:path";
import type { Launch } from "../../files/launch.ts";
import { foldersUpTo } from "../../files/paths.ts";
import { readSettings } from "../../files/read.ts";
import { Scan } from "../../files/scan.ts";
import { asFields, asString, type Fields, isFields, mergeSettings } from "../../files/values.ts";
import { walk } from "../../files/walk.ts";
import { keyNamed, type TerminalKey, unambiguous } from "../../screen/keys.ts";
import { parseJsonc } from "../../system/parsers.ts";
import type { KeyBindings } from "../tui.ts";
import { frontmatterReader } from "./frontmatter.ts";
import { findPlaces, globalFolder, isProjectConfigOff } from "./places.ts";

const DEFAULT_KEYS = {
  leader: "ctrl+x",
  app_exit: "ctrl+c,ctrl+d,<leader>q",
  input_submit: "return",
  prompt_submit: "none",
  input_newline: "shift+return,ctrl+return,alt+return,ctrl+j",
  session_interrupt: "escape",
  agent_cycle: "tab",
  "prompt.autocomplete.select": "return",
};
const BUILT_IN_AGENTS = {
  build: {},
  plan: {},
  general: { mode: "subagent" },
  explore: { mode: "subagent" },
  compaction: { hidden: true },
  summary: { hidden: true },
  title: { hidden: true },
};

export function keysOf(launch: Launch): Partial<KeyBindings> {
  const scan = new Scan();
  const layers = tuiFiles(launch, scan).map((path) => {
    const settings = asFields(readSettings(scan, path, parseJsonc));
    return asFields(settings.keybinds ?? asFields(settings.tui).keybinds);
  });
  const bindings: Fields = Object.assign({}, DEFAULT_KEYS, ...layers);
  const [leader = "none"] = spellingsOf(bindings.leader);
  const bound = (action: keyof typeof DEFAULT_KEYS): TerminalKey[] =>
    spellingsOf(bindings[action]).flatMap((name) => keyNamed(name.replace("<leader>", `${leader} `)) ?? []);
  // A key that also quits is never worth the risk.
  const safe = (...actions: (keyof typeof DEFAULT_KEYS)[]): TerminalKey[] =>
    actions.flatMap(bound).filter((key) => !bound("app_exit").includes(key));

  const submitKeys = safe("input_submit", "prompt_submit");
  const submit = submitKeys.find((key) => !bound("input_newline").includes(key)) ?? submitKeys[0];
  const [stop] = safe("session_interrupt");
  const keys = {
    newline: safe("input_newline")[0],
    // The first press only asks for a second.
    interrupt: stop ? [stop, stop] : [],
    nextMode: safe("agent_cycle")[0],
    pick: safe("prompt.autocomplete.select")[0],
  };
  if (submit) return { ...keys, submit: unambiguous(submit) };
  return { ...keys, obstacle: "OpenCode's tui.json leaves input_submit no key that a terminal can send. Bind one." };
}

/** Weakest first. */
function tuiFiles(launch: Launch, scan: Scan): string[] {
  const { cwd, env } = launch;
  const filesIn = (folder: string): string[] => ["tui.json", "tui.jsonc"].map((name) => join(folder, name));
  const global = globalFolder(launch);
  return [
    ...filesIn(global),
    ...(env.OPENCODE_TUI_CONFIG ? [resolve(cwd, env.OPENCODE_TUI_CONFIG)] : []),
    ...(isProjectConfigOff(env) ? [] : foldersUpTo(cwd).toReversed().flatMap(filesIn)),
    ...findPlaces(launch, scan).configFolders.flatMap(({ path, configFiles }) =>
      configFiles.length > 0 ? filesIn(path) : [],
    ),
  ];
}

/** A binding is names parted by commas, a key's description, an object with either as its `key`, or a list of those. */
function spellingsOf(binding: unknown): string[] {
  if (typeof binding === "string") return binding.split(",");
  if (Array.isArray(binding)) return binding.flatMap(spellingsOf);
  if (!isFields(binding)) return [];
  if (binding.key) return spellingsOf(binding.key);
  return [[...["ctrl", "meta", "shift", "super", "hyper"].filter((held) => binding[held]), binding.name].join("+")];
}

/** The primary agents: the default one, then the others by name. */
export function modesOf(launch: Launch): string[] {
  const scan = new Scan();
  const { configFiles, configFolders, managedFiles } = findPlaces(launch, scan);
  const readFrontmatter = frontmatterReader(scan);
  const read = ({ path }: { path: string }): Fields | undefined => readSettings(scan, path, parseJsonc);
  const agentsIn = (folder: string): Fields[] =>
    walk(scan, folder)
      .filter(({ name }) => name.endsWith(".md"))
      .map((file) => ({ agent: { [relative(folder, file.path).slice(0, -3)]: readFrontmatter(file)?.fields ?? {} } }));

  const config = mergeSettings([
    { agent: BUILT_IN_AGENTS },
    ...configFiles.map(read),
    ...configFolders.flatMap(({ path, configFiles }) => [
      ...configFiles.map(read),
      ...["agent", "agents", "mode", "modes"].flatMap((name) => agentsIn(join(path, name))),
    ]),
    asFields(parseJsonc(launch.env.OPENCODE_CONFIG_CONTENT ?? "{}").value),
    ...managedFiles.map(read),
  ]);
  const names = Object.entries(mergeSettings([asFields(config.agent), asFields(config.mode)])).flatMap(
    ([key, agent]) => {
      const { name, mode, hidden, disable } = asFields(agent);
      return mode === "subagent" || hidden || disable ? [] : (asString(name) ?? key).toLowerCase();
    },
  );
  const first = (asString(config.default_agent) ?? "build").toLowerCase();
  return names.sort((a, b) => Number(b === first) - Number(a === first) || a.localeCompare(b));
}
