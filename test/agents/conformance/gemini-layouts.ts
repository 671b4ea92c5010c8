import * as fc from "fast-check";
import { commandFile } from "../../support/written-toml.ts";
import { mostly, name, numbered, optional, pick, some, toFiles, variedMarkdown } from "./loose-markdown.ts";

const stem = fc.oneof(name, numbered(name), pick("help", "new", "restore", "profile", "lint1", "user.lint", ".dot"));

const EXTENSIONS = ["kit", "Tools", "a-b"];
const EXTENSION_FOLDERS = [...EXTENSIONS.map((folder) => `home/.gemini/extensions/${folder}`), "source"];
const GEMINI_FOLDERS = ["home/.gemini", "project/.gemini", "project/app/.gemini"];

const command = fc
  .tuple(
    pick(...GEMINI_FOLDERS, ...GEMINI_FOLDERS, ...EXTENSION_FOLDERS),
    mostly(pick(""), pick("git/", "a/b/", ".hidden/", "with space/", "kit/"), 3),
    stem,
    mostly(pick(".toml"), pick(".TOML", ".md", ".toml.bak"), 11),
    commandFile,
  )
  .map(([folder, below, last, ending, text]) => [`${folder}/commands/${below}${last}${ending}`, text]);

const skill = fc
  .tuple(
    pick(...GEMINI_FOLDERS, "home/.agents", "project/.agents", "project/.claude", ...EXTENSION_FOLDERS),
    mostly(pick(""), pick("group/"), 9),
    stem,
    mostly(pick("SKILL.md"), pick("skill.md", "README.md"), 11),
    variedMarkdown,
  )
  .map(([root, below, folder, file, text]) => [`${root}/skills/${below}${folder}/${file}`, text]);

/** No file, one time in `odds`. */
const jsonFile = (path, contents, odds = 3) =>
  fc.option(contents, { freq: odds }).map((json) => (json ? [[path, { json }]] : []));

const manifest = (folder, id) =>
  mostly(
    pick({ name: id, version: "1.0.0" }),
    pick({ name: id }, { name: `${id}_x`, version: "1" }, { name: `${id}2`, version: 2 }),
  ).map((json) => [[`${folder}/gemini-extension.json`, { json }]]);

const switched = fc.record({ enabled: fc.boolean() });
const settings = optional({
  skills: fc.record({
    enabled: mostly(pick(true), pick(false)),
    disabled: fc.subarray(["LINT", "ship", "two words", "a-b"]),
  }),
  security: fc.record({ folderTrust: switched }),
  general: fc.record({ plan: switched, checkpointing: switched }),
});

const trustRules = fc.dictionary(
  pick("{root}", "{root}/project", "{root}/project/", "{root}/project/app", "{root}/home", "{root}/proj"),
  pick("TRUST_FOLDER", "TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST"),
  { minKeys: 1 },
);

const overrides = fc.shuffledSubarray(["!{root}/*", "{root}/project/*", "!{root}/project/", "!{root}/project", "/*"]);
const enablement = fc.dictionary(pick(...EXTENSIONS, "linked"), fc.record({ overrides }), { maxKeys: 2 });

const link = fc
  .tuple(
    pick(...GEMINI_FOLDERS),
    pick(["commands/linked", "source/commands"], ["skills/linked", "source/skills/lint"], ["commands/x.toml", "gone"]),
  )
  .map(([folder, [path, target]]) => [`${folder}/${path}`, { symlink: `{root}/${target}` }]);

const layout = fc.record({
  cwd: pick("project", "project", "project/app", "home"),
  args: mostly(
    pick([]),
    pick(["--skip-trust"], ["-e", "none"], ["-e", "tools", "-e", "linked"], ["--extensions=kit,a-b"]),
    2,
  ),
  env: mostly(
    pick({}),
    pick(
      { GEMINI_CLI_TRUST_WORKSPACE: "true" },
      { GEMINI_CLI_TRUST_WORKSPACE: "false" },
      { GEMINI_CLI_HOME: "{root}/project" },
      { GEMINI_CLI_TRUSTED_FOLDERS_PATH: "{root}/trust.json" },
    ),
  ),
  files: fc
    .tuple(
      some(command, 120, 20),
      some(skill, 120, 20),
      some(link, 2),
      ...EXTENSION_FOLDERS.map((folder, index) => manifest(folder, EXTENSIONS[index] ?? "linked")),
      jsonFile(
        "home/.gemini/extensions/link/.gemini-extension-install.json",
        pick({ type: "link", source: "{root}/source" }),
      ),
      jsonFile("home/.gemini/extensions/extension-enablement.json", enablement),
      jsonFile("home/.gemini/trustedFolders.json", trustRules, 10),
      jsonFile("trust.json", trustRules),
      ...GEMINI_FOLDERS.map((folder) => jsonFile(`${folder}/settings.json`, settings)),
    )
    .map((groups) => toFiles(groups.flat())),
});

/** Unbiased, since small layouts try few rules and cost as much to run. */
export const layouts = fc.noBias(layout);
