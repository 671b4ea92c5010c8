import * as fc from "fast-check";
import matter from "gray-matter";
import { mostly, name, numbered, optional, pick, some, toFiles, variedMarkdown } from "./loose-markdown.ts";

const stem = fc.oneof(name, numbered(name), pick("review", "init", "help", ".dot"));

/** One command whose description is not text would stop OpenCode, and so leave nothing to compare. */
function isHarmless(text) {
  try {
    const { description = "" } = matter(text, {}).data;
    return typeof description === "string";
  } catch {
    return !/^description: (?:|~|null|true|[\d.-]+|\[TODO\]|\{\{name\}\})\r?$/m.test(text);
  }
}

const WALK = ["", "project/", "project/app/", "project/app/src/", "project/other/", "home/"];
const CONFIG_FOLDERS = [
  ...WALK.map((folder) => `${folder}.opencode`),
  "home/.config/opencode",
  "xdg/opencode",
  "extra",
];

const command = fc
  .tuple(
    pick(...CONFIG_FOLDERS),
    pick("command", "commands"),
    mostly(pick(""), pick("ui/", "a/b/", ".hidden/", "with space/", "commands/"), 2),
    stem,
    mostly(pick(".md"), pick(".MD", ".mdx", ".md.bak"), 9),
    variedMarkdown.filter(isHarmless),
  )
  .map(([folder, kind, below, last, ending, text]) => [`${folder}/${kind}/${below}${last}${ending}`, text]);

const SKILL_ROOTS = [
  ...CONFIG_FOLDERS.flatMap((folder) => [`${folder}/skills`, `${folder}/skill`]),
  ...WALK.flatMap((folder) => [`${folder}.claude/skills`, `${folder}.agents/skills`]),
  ...["home/shelf", "project/shelf", "project/app/shelf", "store", "project/.codex/skills"],
];

const skill = fc
  .tuple(
    pick(...SKILL_ROOTS),
    mostly(pick(""), pick("group/", ".system/", "node_modules/x/", "lint/"), 2),
    stem,
    mostly(pick("SKILL.md"), pick("skill.md", "README.md"), 11),
    variedMarkdown,
  )
  .map(([root, below, folder, file, text]) => [`${root}/${below}${folder}/${file}`, text]);

const definitions = fc.dictionary(
  stem,
  fc.record(
    {
      template: pick("Do $1", "{env:UNSET}"),
      description: pick("Set up", "", "{file:~/about.txt}"),
      agent: pick("plan"),
    },
    { requiredKeys: ["template"], noNullPrototype: true },
  ),
  { maxKeys: 3, noNullPrototype: true },
);
const skillPaths = fc.subarray([
  "~/shelf",
  "shelf",
  "./shelf/",
  "../shelf",
  "{root}/store",
  "{env:HOME}/shelf",
  "gone",
]);
const configText = fc
  .tuple(
    optional({
      command: definitions,
      commands: definitions,
      skills: fc.oneof(skillPaths, fc.record({ paths: skillPaths })),
    }),
    pick("", "// notes\n", "/* notes */", "\uFEFF"),
  )
  .map(([config, start]) => start + JSON.stringify(config, null, 2).replace(/(?<!\{)\n\}$/, start ? ",\n}" : "\n}"));

const config = fc
  .tuple(
    pick(...WALK, ...CONFIG_FOLDERS.map((folder) => `${folder}/`)),
    pick("opencode.json", "opencode.json", "opencode.jsonc", "config.json"),
    configText,
  )
  .map(([folder, file, text]) => [folder + file, text]);

const link = fc
  .tuple(
    pick(...CONFIG_FOLDERS),
    pick("commands/linked", "commands/linked.md", "skills/linked"),
    pick("store", "home/shelf", "home/about.txt", "nowhere"),
  )
  .map(([folder, path, target]) => [`${folder}/${path}`, { symlink: `{root}/${target}` }]);

const rarely = (...values) => mostly(pick(undefined), pick(...values), 6);
const env = fc
  .record({
    XDG_CONFIG_HOME: rarely("{root}/xdg"),
    OPENCODE_CONFIG_DIR: rarely("{root}/extra"),
    OPENCODE_CONFIG: rarely("{root}/project/other/opencode.json"),
    OPENCODE_CONFIG_CONTENT: rarely('{"command": {"inline": {"template": "Go"}}, "skills": ["~/shelf"]}'),
    OPENCODE_DISABLE_PROJECT_CONFIG: rarely("1", "TRUE", "0"),
    OPENCODE_DISABLE_CLAUDE_CODE: rarely("true", "false"),
    OPENCODE_DISABLE_CLAUDE_CODE_SKILLS: rarely("1"),
    OPENCODE_DISABLE_EXTERNAL_SKILLS: rarely("true"),
  })
  .map((variables) => Object.fromEntries(Object.entries(variables).filter(([, value]) => value !== undefined)));

const layout = fc.record({
  cwd: pick("project", "project/app", "project/app/src", "project/app/src", "home"),
  git: fc.subarray(["project", "project/app"]).map((folders) => folders.map((folder) => [folder, "init"])),
  env,
  files: fc
    .tuple(some(command, 120, 20), some(skill, 200, 40), some(config, 8), some(link, 3))
    .map((groups) => toFiles([["home/about.txt", "From a file\n"], ...groups.flat()])),
});

/** Unbiased, since small layouts try few rules and cost as much to run. */
export const layouts = fc.noBias(layout);
