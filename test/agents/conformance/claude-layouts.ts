// Random layouts for Claude Code: folders at every level, settings, repositories, arguments and plugins.
import * as fc from "fast-check";
import { contents, flat, hint, linkTargets, maybe, name } from "./claude-files.ts";
import { PLUGIN_IDS, plugins } from "./claude-plugins.ts";
import { markdown, mostly, pick, some, toFiles } from "./loose-markdown.ts";

const OWNERS = [".", "project", "project/sub", "tree", "added"];

const mapOf = (key, value, most) => some(fc.tuple(key, value), most).map(Object.fromEntries);

const settings = mostly(
  fc
    .record({
      skillOverrides: maybe(mapOf(name, mostly(pick("off"), pick("on", "name-only", "user-invocable-only")), 3), 1),
      enabledPlugins: mapOf(pick(...PLUGIN_IDS), mostly(pick(true), pick(false), 3), 5),
      disableWorkflows: maybe(fc.boolean(), 12),
      disableBundledSkills: maybe(fc.boolean(), 12),
      model: maybe(pick("opus", 5), 8),
      env: maybe(pick({ CLAUDE_CODE_DISABLE_WORKFLOWS: "1" }, { CLAUDE_CODE_PLUGIN_DIRS: "{root}/inline/tool" }), 12),
    })
    .map((json) => ({ json })),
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
    ["--plugin-dir", "{root}/inline/kit"],
    ["--plugin-dir={root}/inline"],
    ["--settings", '{"skillOverrides":{"ship":"off","lint":"on"},"enabledPlugins":{"tool@dev":true}}'],
  ),
  pick(["--setting-sources", "user"], ["--setting-sources=project,local"], ["--bare"], ["--restricted"]),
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
  { cwd: "home/code" },
  { cwd: "home" },
);

const trust = (file) => [[file, { json: { projects: { "{root}/project": { hasTrustDialogAccepted: true } } } }]];

const tree = mostly(pick("home/.claude"), pick("config")).chain((config) =>
  fc
    .tuple(
      place,
      some(argument, 2),
      flat(
        mostly(plugins(config), pick([]), 1),
        linkTargets,
        contents(config, 6),
        ...OWNERS.map((owner) => contents(`${owner}/.claude`)),
        settings.map((content) => [[`${config}/settings.json`, content]]),
        some(settingsFile, 4),
        pick([], trust(config === "config" ? "config/.claude.json" : "home/.claude.json")),
      ),
    )
    .map(([start, args, files]) => ({
      ...start,
      args: args.flat(),
      env: config === "config" ? { CLAUDE_CONFIG_DIR: "{root}/config" } : {},
      files: toFiles([...files, ...["added", "project/sub"].map((folder) => [`${folder}/.keep`, ""])]),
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
