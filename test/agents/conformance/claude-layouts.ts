// Random layouts for Claude Code: folders at every level, settings, repositories, arguments and plugins.
import * as fc from "fast-check";
import { contents, flat, hint, linkTargets, markdown, maybe, name } from "./claude-files.ts";
import { PLUGIN_IDS, plugins } from "./claude-plugins.ts";
import { mostly, pick, some, toFiles } from "./loose-markdown.ts";

const OWNERS = [".", "project", "project/sub", "tree", "added"];

const mapOf = (key, value, most) => some(fc.tuple(key, value), most).map(Object.fromEntries);

const settings = mostly(
  fc
    .record({
      skillOverrides: maybe(mapOf(name, mostly(pick("off"), pick("on", "name-only", "user-invocable-only")), 3), 1),
      enabledPlugins: mapOf(pick(...PLUGIN_IDS), mostly(pick(true), pick(false), 3), 5),
      disableWorkflows: maybe(fc.boolean(), 12),
      disableBundledSkills: maybe(fc.boolean(), 12),
      enableWorkflows: maybe(fc.boolean(), 12),
      extraKnownMarketplaces: maybe(pick({ dev: { source: { source: "directory", path: "{root}/dev" } } }), 8),
      model: maybe(pick("opus", 5), 8),
      env: maybe(pick({ CLAUDE_CODE_DISABLE_WORKFLOWS: "1" }, { CLAUDE_CODE_PLUGIN_DIRS: "{root}/inline/tool" }), 12),
    })
    .chain((json) => mostly(pick({ json }), pick(`\uFEFF${JSON.stringify(json, null, 2).replaceAll("\n", "\r\n")}`))),
  pick("{", '// note\n{"skillOverrides":{"lint":"off"}}', "", "[]"),
  12,
);

const settingsFile = pick(...OWNERS).chain((owner) =>
  fc.tuple(pick(`${owner}/.claude/settings.json`, `${owner}/.claude/settings.local.json`), settings),
);

const argument = mostly(
  pick(
    ["--add-dir", "{root}/added"],
    ["--add-dir", "{root}/project/sub", "{root}/added"],
    ["--add-dir={root}/project"],
    ["--plugin-dir", "{root}/inline/kit"],
    ["--plugin-dir={root}/inline"],
    ["--settings", '{"skillOverrides":{"ship":"off","lint":"on"},"enabledPlugins":{"tool@dev":true}}'],
  ),
  pick(
    ["--setting-sources", "user"],
    ["--setting-sources=project,local"],
    ["--bare"],
    ["--restricted"],
    ["--safe-mode"],
    ["--disable-slash-commands"],
    ["--setting-sources", "user,local"],
  ),
);

const variables = mostly(
  pick({}),
  pick(
    { CLAUDE_CONFIG_DIR: "" },
    { CLAUDE_CODE_SIMPLE: "1" },
    { CLAUDE_CODE_DISABLE_WORKFLOWS: "true" },
    { CLAUDE_CODE_PLUGIN_DIRS: "{root}/inline/kit:{root}/dev/tool" },
    { CLAUDE_CODE_PLUGIN_CACHE_DIR: "{root}/home/.claude/plugins" },
  ),
  6,
);

const INIT = ["project", "init"];
const WORKTREE = [
  INIT,
  ["project", "commit", "--allow-empty", "-m", "start"],
  ["project", "worktree", "add", "../tree/work"],
];
const place = pick(
  ...["project", "project/sub"].flatMap((cwd) => [{ cwd }, { cwd, git: [INIT] }, { cwd, git: [INIT] }]),
  { cwd: "project/sub", git: [INIT, ["project/sub", "init"]] },
  { cwd: "tree/work", git: WORKTREE },
  { cwd: "tree/work", git: [INIT, ["project", "add", ".claude/commands"], ...WORKTREE.slice(1)] },
  { cwd: "home/code" },
  { cwd: "home" },
);

const trusted = mostly(pick("/project"), pick("/project/sub", "/tree/work", "/tree", ""), 2);
const trust = mapOf(
  trusted.map((folder) => `{root}${folder}`),
  pick({ hasTrustDialogAccepted: true }),
  2,
);

const tree = mostly(pick("home/.claude"), pick("config")).chain((config) =>
  fc
    .tuple(
      place,
      some(argument, 2),
      variables,
      flat(
        mostly(plugins(config), pick([]), 1),
        linkTargets,
        contents(config, 6),
        ...OWNERS.map((owner) => contents(`${owner}/.claude`)),
        settings.map((content) => [[`${config}/settings.json`, content]]),
        some(settingsFile, 4),
        trust.map((projects) => [[`${config === "config" ? config : "home"}/.claude.json`, { json: { projects } }]]),
      ),
    )
    .map(([start, args, env, files]) => ({
      ...start,
      args: args.flat(),
      env: config === "config" ? { ...env, CLAUDE_CONFIG_DIR: "{root}/config" } : env,
      files: toFiles([
        ...files,
        ...["added", "project/sub", "project/.claude/commands"].map((folder) => [`${folder}/.keep`, ""]),
      ]),
    })),
);

/** Many files at once, since one start of the binary can check them all. */
const collection = some(
  fc.oneof(
    markdown,
    hint.map((line) => `---\ndescription: Sound\n${line}\n---\nBody\n`),
  ),
  60,
  60,
).map((texts) => ({
  files: Object.fromEntries(texts.map((text, index) => [`project/.claude/commands/c${index}.md`, text])),
}));

export const layouts = fc.noBias(mostly(tree, collection, 15));
