import * as fc from "fast-check";
import { commandFile } from "../../support/written-toml.ts";
import { markdown, merged, mostly, some } from "./written-frontmatter.ts";

const from = fc.constantFrom;
const NAMES = ["deploy", "test", "help", "plan", "new", "restore", "Fix", "a.b", "two words", "größe", ".dot"];
const name = fc.oneof(
  from(...NAMES),
  fc.nat(30).map((number) => `task-${number}-x`),
  from("long".repeat(14)),
);

const EXTENSIONS = ["kit", "Tools", "a-b"];
const EXTENSION_FOLDERS = [...EXTENSIONS.map((folder) => `home/.gemini/extensions/${folder}`), "source"];
const GEMINI_FOLDERS = ["home/.gemini", "project/.gemini", "project/app/.gemini"];

const command = fc
  .tuple(
    from(...GEMINI_FOLDERS, ...GEMINI_FOLDERS, ...EXTENSION_FOLDERS),
    mostly("", ["git/", "a/b/", ".hidden/", "with space/", "kit/"], 4),
    name,
    mostly(".toml", [".TOML", ".md", ".toml.bak"], 12),
    commandFile,
  )
  .map(([folder, below, stem, ending, text]) => ({ [`${folder}/commands/${below}${stem}${ending}`]: text }));

const skill = fc
  .tuple(
    from(...GEMINI_FOLDERS, "home/.agents", "project/.agents", "project/.claude", ...EXTENSION_FOLDERS),
    mostly("", ["group/"], 10),
    name,
    mostly("SKILL.md", ["skill.md", "README.md"], 12),
    markdown(fc.oneof(name, name, name, from(undefined, "7", "'single'", "named # why", "a: b", "ns/name"))),
  )
  .map(([root, below, folder, file, text]) => ({ [`${root}/skills/${below}${folder}/${file}`]: text }));

const manifest = (folder, name) =>
  mostly({ name, version: "1.0.0" }, [
    { name },
    { name: `${name}_x`, version: "1" },
    { name: `${name}2`, version: 2 },
  ]).map((json) => ({ [`${folder}/gemini-extension.json`]: { json } }));

const optionalFile = (path, contents, freq = 3) =>
  fc.option(contents, { freq }).map((json) => (json ? { [path]: { json } } : {}));

const switched = fc.record({ enabled: fc.boolean() });
const settings = fc.record(
  {
    skills: fc.record({
      enabled: mostly(true, [false]),
      disabled: fc.subarray(["DEPLOY", "fix", "two words", "a- b"]),
    }),
    security: fc.record({ folderTrust: switched }),
    general: fc.record({ plan: switched, checkpointing: switched }),
  },
  { requiredKeys: [] },
);

const trustRules = fc.dictionary(
  from("{root}", "{root}/project", "{root}/project/", "{root}/project/app", "{root}/home", "{root}/proj"),
  from("TRUST_FOLDER", "TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST"),
  { minKeys: 1 },
);

const overrides = fc.shuffledSubarray(["!{root}/*", "{root}/project/*", "!{root}/project/", "!{root}/project", "/*"]);
const enablement = fc.dictionary(from(...EXTENSIONS, "linked"), fc.record({ overrides }), { maxKeys: 2 });

const link = fc
  .tuple(
    from(...GEMINI_FOLDERS),
    from(
      ["commands/linked", "source/commands"],
      ["skills/linked", "source/skills/deploy"],
      ["commands/x.toml", "gone"],
    ),
  )
  .map(([folder, [path, target]]) => ({ [`${folder}/${path}`]: { symlink: `{root}/${target}` } }));

// The start of the binary is what takes the time, so a layout may as well be large.
export const geminiLayouts = fc.record({
  cwd: from("project", "project", "project/app", "home"),
  args: mostly([], [["--skip-trust"], ["-e", "none"], ["-e", "tools", "-e", "linked"], ["--extensions=kit,a-b"]], 3),
  env: mostly({}, [
    { GEMINI_CLI_TRUST_WORKSPACE: "true" },
    { GEMINI_CLI_TRUST_WORKSPACE: "false" },
    { GEMINI_CLI_HOME: "{root}/project" },
    { GEMINI_CLI_TRUSTED_FOLDERS_PATH: "{root}/trust.json" },
  ]),
  files: merged(
    some(command, 80),
    some(skill, 60),
    some(link, 2),
    ...EXTENSION_FOLDERS.map((folder, index) => manifest(folder, EXTENSIONS[index] ?? "linked")),
    optionalFile(
      "home/.gemini/extensions/link/.gemini-extension-install.json",
      from({ type: "link", source: "{root}/source" }),
    ),
    optionalFile("home/.gemini/extensions/extension-enablement.json", enablement),
    optionalFile("home/.gemini/trustedFolders.json", trustRules, 10),
    optionalFile("trust.json", trustRules),
    ...GEMINI_FOLDERS.map((folder) => optionalFile(`${folder}/settings.json`, settings)),
  ),
});
