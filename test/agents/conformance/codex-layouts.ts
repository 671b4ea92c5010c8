import * as fc from "fast-check";
import { stringify } from "smol-toml";
import {
  markdown,
  mostly,
  NAMES,
  name,
  optional,
  pick,
  some,
  toFiles,
  under,
  variedMarkdown,
} from "./loose-markdown.ts";

const MANIFESTS = [".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json"];
const PROJECTS = [".", "project", "project/sub", "project/sub/deep"];
const ROOTS = [
  ...PROJECTS.flatMap((folder) => [`${folder}/.agents/skills`, `${folder}/.codex/skills`]),
  ...["home/.agents/skills", "home/.codex/skills", "cfg/skills", "store"],
].map((path) => path.replace(/^\.\//, ""));
const PLUGINS = ["kit", "tools", "a.b"];

const policy = pick(
  ...["[chatgpt]", "[codex, atlas]", "[]", "[other]", "[ATLAS]", "["].map((list) => `policy:\n  products: ${list}\n`),
  "interface:\n  display_name: Shown\npolicy:\n  allow_implicit_invocation: false\n",
);

const manifest = mostly(
  fc
    .record(
      {
        name: mostly(pick(...PLUGINS, "Other"), pick("", 7)),
        skills: pick("./skills/", "./extra", "extra", ["./skills", "./extra"], [], "./", "./../x", "./extra/lint"),
        version: mostly(pick("1.0.0"), pick(1, null)),
      },
      { requiredKeys: [] },
    )
    .map((json) => ({ json })),
  pick("{", "[]"),
  12,
);

const folder = fc
  .tuple(mostly(pick(""), pick("group/", "lint/", ".hidden/", "node_modules/", "1/2/3/4/5/", "1/2/3/4/5/6/")), name)
  .map(([above, last]) => above + last);

const skill = fc
  .tuple(
    folder,
    mostly(pick("SKILL.md"), pick("skill.md", "README.md"), 15),
    fc.oneof(markdown, variedMarkdown),
    mostly(
      pick([]),
      some(fc.oneof(fc.tuple(pick("agents/openai.yaml"), policy), fc.tuple(pick(...MANIFESTS), manifest)), 1, 1),
    ),
  )
  .map(([path, file, text, beside]) => under(path, [[file, text], ...beside]));

const link = fc
  .tuple(name, pick("", "", "/SKILL.md"), pick(...ROOTS), pick("", "/group", ...NAMES.map((each) => `/${each}`)))
  .map(([from, file, root, to]) => [[from + file, { symlink: `{root}/${root}${to}${file}` }]]);

const tree = some(mostly(skill, link, 6), 14, 4).map((groups) => groups.flat());

const portableManifest = pick("kit", "Kit").map((text) => [
  "plugin.json",
  { json: { $schema: "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", name: text } },
]);

const plugin = fc
  .tuple(
    pick(...PLUGINS),
    pick("local", "1.9.0", "1.10.0", "1.10.0-rc.1", "2.0.0"),
    some(mostly(fc.tuple(pick(...MANIFESTS), manifest), portableManifest), 2, 1),
    tree,
    tree,
    some(skill, 2),
  )
  .map(([id, version, manifests, skills, extra, migrated]) =>
    under(`plugins/cache/market/${id}/${version}`, [
      ...manifests,
      ...under("skills", skills),
      ...under("extra", extra),
      ...under(".codex-plugin/migrated-command-skills", migrated.flat()),
    ]),
  );

const rule = fc.oneof(
  fc.record({
    name: fc.tuple(pick("", "", "kit:"), name).map((parts) => parts.join("")),
    enabled: pick(false, false, true),
  }),
  fc.record({
    path: fc
      .tuple(
        pick("skills", "~/.agents/skills", ...ROOTS.map((root) => `{root}/${root}`)),
        name,
        pick("/SKILL.md", "/SKILL.md", ""),
      )
      .map(([root, last, file]) => `${root}/${last}${file}`),
    enabled: pick(false, false, true),
  }),
);

const switches = {
  plugins: optional(
    Object.fromEntries(
      PLUGINS.map((id) => [`${id}@market`, pick({}, { enabled: true }, { enabled: true }, { enabled: false })]),
    ),
  ),
  features: mostly(pick({}), optional({ plugins: fc.boolean() })),
  skills: optional({ config: some(rule, 6, 1) }),
};
const trust = pick({ trust_level: "trusted" }, { trust_level: "trusted" }, { trust_level: "untrusted" });
const userConfig = fc
  .tuple(
    fc.record(switches),
    optional({ "{root}/project": trust, "{root}/project/sub": trust, "{root}": trust }),
    mostly(
      pick({}),
      pick([], ["ROOT"], [".git", "ROOT"]).map((markers) => ({ project_root_markers: markers })),
    ),
  )
  .map(([values, projects, markers]) => stringify({ ...markers, ...values, projects }));

const ARGUMENTS = [
  ["-c", 'skills.config=[{name="lint",enabled=false},{name="ship",enabled=true}]'],
  ["--config", 'skills.config=[{path=".agents/skills/plan/SKILL.md",enabled=false}]'],
  ["-cplugins.kit@market.enabled=false"],
  ["--config=plugins.tools@market.enabled=true"],
  ["--disable", "plugins"],
  ["--enable", "plugins"],
];

const marker = fc.oneof(
  fc.tuple(pick("ROOT", "project/ROOT", "project/sub/ROOT", "project/sub/.git"), pick("", { directory: true })),
  fc.tuple(
    pick(...["project", "store", "home"].flatMap((above) => MANIFESTS.map((file) => `${above}/${file}`))),
    manifest,
  ),
  fc.tuple(pick("project/.codex/config.toml", "project/sub/.codex/config.toml"), optional(switches).map(stringify)),
);

const layout = fc
  .record({
    cwd: mostly(pick(...PROJECTS.slice(1)), pick("home", "home/notes"), 8),
    git: pick([], [["project", "init"]], [["project", "init"]], [[".", "init"]], [["home", "init"]]),
    codexHome: mostly(pick("home/.codex"), pick("cfg")),
    args: some(pick(...ARGUMENTS), 2),
    trees: fc.tuple(...ROOTS.map((root) => tree.map((entries) => under(root, entries)))),
    plugins: some(plugin, 4, 1),
    config: userConfig,
    markers: some(marker, 4),
  })
  .map(({ cwd, git, codexHome, args, trees, plugins, config, markers }) => ({
    cwd,
    git,
    args: args.flat(),
    env: codexHome === "cfg" ? { CODEX_HOME: "{root}/cfg" } : {},
    files: toFiles([...under(codexHome, [["config.toml", config], ...plugins.flat()]), ...markers, ...trees.flat()]),
  }));

/** Unbiased, since small layouts try few rules and cost as much to run. */
export const layouts = fc.noBias(layout);
