import * as fc from "fast-check";
import { markdown, mostly, name, optional, pick, some, toFiles, under, variedMarkdown } from "./loose-markdown.ts";

const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));

const above = mostly(pick(""), pick("group/", "lint/", "group/old/", ".hidden/", "node_modules/", "."), 3);
const ignoreFile = fc.tuple(
  joined(pick("", "", "group/", "lint/"), pick(".gitignore", ".ignore", ".fdignore")),
  some(
    pick("old*", "/ship", "lint/", "*.md", "!plan.md", "SKILL.md", "# docs", "group", "!old-api", "**/pdf"),
    3,
    1,
  ).map((lines) => lines.join("\n")),
);
const link = fc.oneof(
  fc.tuple(joined(name, pick(".md")), joined(pick("{root}/store/prompts/", ""), name, pick(".md"))),
  fc.tuple(
    name,
    joined(pick("{root}/store/skills/", "{root}/home/.agents/skills/"), pick("group", "lint", "ship", "pdf")),
  ),
);
const tree = (ending, links) =>
  some(
    mostly(
      fc.tuple(joined(above, name, ending), fc.oneof(markdown, variedMarkdown)),
      fc.oneof(ignoreFile, ...links),
      8,
    ),
    12,
    4,
  );

const promptTree = (...links) => tree(mostly(pick(".md"), pick(".MD", ".txt"), 12), links);
const skillTree = (...links) => tree(mostly(pick("/SKILL.md"), pick(".md", "/notes.md", "/skill.md")), links);
const symlink = link.map(([path, target]) => [path, { symlink: target }]);

/** A folder with `prompts` and `skills` in it. */
const resources = (folder, ...links) =>
  fc
    .tuple(mostly(pick("prompts"), pick("commands"), 12), promptTree(...links), skillTree(...links))
    .map(([promptFolder, prompts, skills]) =>
      under(folder, [...under(promptFolder, prompts), ...under("skills", skills)]),
    );

const pattern = (kind) =>
  fc.oneof(
    joined(
      pick("!", "!", ""),
      pick("old*", "*", "**/group/**", `${kind}/l*`, `./${kind}/*`, `${kind}/**`, "{ship,plan}*", "p??.md", "~/**/s*"),
    ),
    joined(
      pick("!", "+", "-"),
      pick("", `${kind}/`, `${kind}/`, `./${kind}/`, `~/.agents/${kind}/`),
      name,
      pick("", ".md", "/", "/SKILL.md"),
    ),
  );
const path = (kind) =>
  joined(
    pick("{root}/store/", "../../store/", "../store/", "~/.agents/", "", "{root}/pack/"),
    pick(kind),
    pick("", "", "/group", "/lint", "/ship.md"),
  );
const lists = (entry) => ({ prompts: some(entry("prompts"), 3), skills: some(entry("skills"), 3) });

const SOURCES = [
  ...["{root}/pack", "../pack", "npm:@demo/kit", "npm:@demo/kit@1.0.0", "npm:@demo/kit@2.0.0", "npm:absent"],
  ...[
    "git:github.com/team/tools",
    "https://github.com/team/tools.git@v1",
    "git:git@github.com:team/tools",
    "git:team/tools",
  ],
];
const packageEntry = fc.oneof(
  pick(...SOURCES),
  fc
    .tuple(pick(...SOURCES), optional(lists(pattern)), mostly(pick({}), pick({ autoload: false }), 2))
    .map(([source, filters, autoload]) => ({ source, ...filters, ...autoload })),
);

const manifestEntry = (kind) =>
  fc.oneof(
    joined(pick("", "./"), pick(kind), pick("", "", "/*", "/*/", "/**", "/**/*.md", "/*/SKILL.md", "/group", "/[lp]*")),
    pick("*/group", "!old*", `-${kind}/ship`, "!**/lint/**"),
  );
const installed = (folder) =>
  fc
    .tuple(
      resources(folder),
      mostly(pick({}), optional(lists(manifestEntry)), 1),
      mostly(pick({}), pick({ extensions: [] }), 8),
    )
    .map(([files, pi, more]) => [
      [`${folder}/package.json`, { json: { version: "1.0.0", pi: { ...pi, ...more } } }],
      ...files,
    ]);

const settings = (more) =>
  mostly(
    optional({ ...lists((kind) => fc.oneof(path(kind), pattern(kind))), packages: some(packageEntry, 3), ...more }).map(
      (json) => ({ json }),
    ),
    pick("{", '{"skills": {"customDirectories": ["{root}/store/skills"]}}', '// note\n{"prompts": ["!*"]}'),
    10,
  );

/** An agent folder or a `.pi`. */
const layer = (folder, more) =>
  fc
    .tuple(
      settings(more),
      resources(folder, symlink),
      installed(`${folder}/npm/node_modules/@demo/kit`),
      installed(`${folder}/git/github.com/team/tools`),
    )
    .map(([text, ...groups]) => [[`${folder}/settings.json`, text], ...groups.flat()]);

const ARGUMENTS = [
  ...[["--approve"], ["-a"], ["-na"], ["--no-skills"], ["-np"], ["--skill", "{root}/given/skills"]],
  ...[
    ["--skill", "{root}/given/skills/lint"],
    ["--prompt-template", "{root}/given/prompts"],
    ["--prompt-template", "{root}/given/prompts/ship.md"],
  ],
];

const decision = pick(true, true, true, false, null);
const shared = (folder, ...links) => skillTree(...links).map((entries) => under(`${folder}.agents/skills`, entries));

const layout = fc
  .tuple(
    mostly(pick("project", "project/sub"), pick("home", "home/notes")),
    mostly(pick("home/.pi/agent"), pick("cfg")),
  )
  .chain(([cwd, agentFolder]) =>
    fc.record({
      cwd: pick(cwd),
      env: pick(agentFolder === "cfg" ? { PI_CODING_AGENT_DIR: "{root}/cfg" } : {}),
      git: pick([], [["project", "init"]], [[".", "init"]]),
      args: some(pick(...ARGUMENTS), 2).map((groups) => groups.flat()),
      files: fc
        .tuple(
          optional({ "{root}": decision, "{root}/project": decision }).map((json) => [
            [`${agentFolder}/trust.json`, { json }],
          ]),
          layer(agentFolder, { defaultProjectTrust: pick("always", "never", "ask") }),
          layer(`${cwd}/.pi`),
          ...["", "project/", "project/sub/"].map((folder) => shared(folder, symlink)),
          shared("home/"),
          resources("store"),
          resources("given", symlink),
          installed("pack"),
          // pi takes a local package with none of its usual folders for an extension, and fails to load that.
          pick([["pack/themes", { directory: true }]]),
        )
        .map((groups) => toFiles(groups.flat())),
    }),
  );

/** Unbiased, since small layouts try few rules and cost as much to run. */
export const layouts = fc.noBias(layout);
