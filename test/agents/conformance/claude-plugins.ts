// Random plugins, from each place that Claude Code loads them.
import * as fc from "fast-check";
import { contents, flat, maybe, text } from "./claude-files.ts";
import { mostly, pick, some, under } from "./loose-markdown.ts";

export const PLUGIN_IDS = [
  "kit@shop",
  "box@shop",
  "kit@dev",
  "tool@dev",
  "kit@inline",
  "tool@inline",
  "box@skills-dir",
];

const declarations = {
  commands: maybe(
    pick(
      "./extra",
      ["./extra/one.md", "./commands"],
      { mapped: { source: "./extra/one.md" } },
      { said: { content: "Inline", argumentHint: "<x>" } },
      "extra",
    ),
    4,
  ),
  skills: maybe(pick("./more", ["./more/solo"], ["./skills/lint"], "./"), 4),
  dependencies: maybe(pick(["kit"], ["box"], ["absent"]), 9),
};

function plugin(folder, name) {
  const manifest = fc.record({
    ...declarations,
    name: mostly(pick(name), pick("kit", "other", "two words", undefined), 9),
    defaultEnabled: maybe(fc.boolean(), 9),
    agents: maybe(pick("./agents/", ["./agents/a.md"]), 12),
    author: maybe(pick("me", { name: "me" })),
  });
  const extras = some(
    mostly(
      fc.tuple(pick("extra/one.md", "extra/deep/two.md", "more/solo/SKILL.md", "SKILL.md"), text),
      pick(["skills/inner", { symlink: "../more/solo" }], ["extra/one.md", { symlink: "../SKILL.md" }]),
    ),
    4,
  );
  return flat(
    mostly(
      manifest.map((json) => [[`${folder}/.claude-plugin/plugin.json`, { json }]]),
      pick([]),
      2,
    ),
    extras.map((files) => under(folder, files)),
    contents(folder, 4),
  );
}

function catalogue(folder, market, names) {
  const entry = (name) =>
    fc.record({ ...declarations, name: pick(name), source: pick(`./${name}`), strict: maybe(fc.boolean(), 4) });
  return fc
    .tuple(...names.map(entry))
    .map((plugins) => [
      [`${folder}/.claude-plugin/marketplace.json`, { json: { name: market, owner: { name: "Example" }, plugins } }],
    ]);
}

export function plugins(config) {
  const store = `${config}/plugins`;
  const record = (name) =>
    mostly(
      pick({ scope: "user" }),
      pick("project", "elsewhere").map((to) => ({ scope: "project", projectPath: `{root}/${to}` })),
      2,
    ).chain((scope) =>
      maybe(pick({ relativeSource: `./${name}` }, { relativeSource: `./${name}`, skills: "./more" }), 4).map(
        (entryDeclarations) => [
          { ...scope, installPath: `{root}/${store}/cache/shop/${name}/1.0.0`, version: "1.0.0", entryDeclarations },
        ],
      ),
    );
  const known = (source, folder) => ({
    source,
    installLocation: `{root}/${folder}`,
    lastUpdated: "2026-01-01T00:00:00.000Z",
  });
  const markets = {
    shop: known({ source: "git", url: "file://{root}/shop.git" }, `${store}/marketplaces/shop`),
    dev: known({ source: "directory", path: "{root}/dev" }, "dev"),
  };
  return flat(
    mostly(pick(markets), pick({ shop: markets.shop })).map((json) => [[`${store}/known_marketplaces.json`, { json }]]),
    fc
      .record({ "kit@shop": record("kit"), "box@shop": record("box") })
      .map((records) => [[`${store}/installed_plugins.json`, { json: { version: 2, plugins: records } }]]),
    catalogue(`${store}/marketplaces/shop`, "shop", ["kit", "box"]),
    catalogue("dev", "dev", ["kit", "tool"]),
    ...["kit", "box"].map((name) => plugin(`${store}/cache/shop/${name}/1.0.0`, name)),
    ...["kit", "tool"].flatMap((name) => [plugin(`dev/${name}`, name), plugin(`inline/${name}`, name)]),
    mostly(
      pick([]),
      pick(config, "project/.claude").chain((owner) => plugin(`${owner}/skills/box`, "box")),
      1,
    ),
  );
}
