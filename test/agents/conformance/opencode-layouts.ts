import * as fc from "fast-check";
import { markdown, merged, mostly, some } from "./written-frontmatter.ts";

const from = fc.constantFrom;
const NAMES = ["deploy", "test", "review", "init", "help", "Fix", "a.b", "git:commit", "two words", "größe", ".dot"];
const name = fc.oneof(
  from(...NAMES),
  fc.nat(30).map((number) => `task-${number}`),
);

const WALK = ["", "project/", "project/app/", "project/app/src/", "project/other/", "home/"];
const CONFIG_FOLDERS = [
  ...WALK.map((folder) => `${folder}.opencode`),
  "home/.config/opencode",
  "xdg/opencode",
  "extra",
];

const command = fc
  .tuple(
    from(...CONFIG_FOLDERS),
    from("command", "commands"),
    mostly("", ["ui/", "a/b/", ".hidden/", "with space/", "commands/"], 3),
    name,
    mostly(".md", [".MD", ".mdx", ".md.bak"], 10),
    markdown(mostly(undefined, ["renamed", "deploy", '"quoted"', "Title Case", "42", "ns:name"])),
  )
  .map(([folder, kind, below, stem, ending, text]) => ({ [`${folder}/${kind}/${below}${stem}${ending}`]: text }));

const SKILL_ROOTS = [
  ...CONFIG_FOLDERS.flatMap((folder) => [`${folder}/skills`, `${folder}/skill`]),
  ...WALK.flatMap((folder) => [`${folder}.claude/skills`, `${folder}.agents/skills`]),
  ...["home/shelf", "project/shelf", "project/app/shelf", "store", "project/.codex/skills"],
];

const skill = fc
  .tuple(
    from(...SKILL_ROOTS),
    mostly("", ["group/", ".system/", "node_modules/x/", "deploy/"], 3),
    name,
    mostly("SKILL.md", ["skill.md", "README.md"], 12),
    markdown(fc.oneof(name, name, name, from(undefined, "7", "'single'", "named # why", "a: b"))),
  )
  .map(([root, below, folder, file, text]) => ({ [`${root}/${below}${folder}/${file}`]: text }));

const definitions = fc.dictionary(
  name,
  fc.record(
    {
      template: from("Do $1", "{env:UNSET}"),
      description: from("Set up", "", "{file:~/about.txt}"),
      agent: from("plan"),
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
    fc.record(
      { command: definitions, commands: definitions, skills: fc.oneof(skillPaths, fc.record({ paths: skillPaths })) },
      { requiredKeys: [] },
    ),
    from("", "// notes\n", "/* notes */", "\uFEFF"),
  )
  .map(([config, start]) => start + JSON.stringify(config, null, 2).replace(/(?<!\{)\n\}$/, start ? ",\n}" : "\n}"));

const config = fc
  .tuple(
    from(...WALK, ...CONFIG_FOLDERS.map((folder) => `${folder}/`)),
    from("opencode.json", "opencode.json", "opencode.jsonc", "config.json"),
    configText,
  )
  .map(([folder, file, text]) => ({ [folder + file]: text }));

const link = fc
  .tuple(
    from(...CONFIG_FOLDERS),
    from("commands/linked", "commands/linked.md", "skills/linked"),
    from("store", "home/shelf", "home/about.txt", "nowhere"),
  )
  .map(([folder, path, target]) => ({ [`${folder}/${path}`]: { symlink: `{root}/${target}` } }));

const rarely = (value) => mostly(undefined, [value], 7);
const env = fc
  .record({
    XDG_CONFIG_HOME: rarely("{root}/xdg"),
    OPENCODE_CONFIG_DIR: rarely("{root}/extra"),
    OPENCODE_CONFIG: rarely("{root}/project/other/opencode.json"),
    OPENCODE_CONFIG_CONTENT: rarely('{"command": {"inline": {"template": "Go"}}, "skills": ["~/shelf"]}'),
    OPENCODE_DISABLE_PROJECT_CONFIG: mostly(undefined, ["1", "TRUE", "0"], 7),
    OPENCODE_DISABLE_CLAUDE_CODE: mostly(undefined, ["true", "false"], 7),
    OPENCODE_DISABLE_CLAUDE_CODE_SKILLS: rarely("1"),
    OPENCODE_DISABLE_EXTERNAL_SKILLS: rarely("true"),
  })
  .map((variables) => Object.fromEntries(Object.entries(variables).filter(([, value]) => value !== undefined)));

// The start of the binary is what takes the time, so a layout may as well be large.
export const opencodeLayouts = fc.record({
  cwd: from("project", "project/app", "project/app/src", "project/app/src", "home"),
  git: fc.subarray(["project", "project/app"]).map((folders) => folders.map((folder) => [folder, "init"])),
  env,
  files: merged(
    fc.constant({ "home/about.txt": "From a file\n" }),
    some(command, 80),
    some(skill, 80),
    some(config, 8),
    some(link, 3),
  ),
});
