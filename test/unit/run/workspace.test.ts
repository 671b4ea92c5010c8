import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { workspaceCommands } from "../../../agent/commands/workspace/discover.ts";
import { promptOf } from "../../../agent/commands/workspace/template.ts";
import { Scan } from "../../../agent/files/scan.ts";
import { tempFolder, writeFiles } from "../../support/files.ts";

const IN_REPO = "repo/.agents/commands";
const IN_HOME = "home/.agents/commands";
const AROUND = {
  "repo/.git": { directory: true },
  "repo/src/a.ts": "",
  "repo/out": { symlink: "{root}/private" },
  "repo/my link": { symlink: "{root}/private/key" },
  "repo/in": { symlink: "src" },
  "private/key": "secret",
};

function discover(files, { cwd = "repo", folders = [], only = undefined } = {}) {
  const root = writeFiles(tempFolder(onTestFinished), { ...AROUND, ...files });
  vi.stubEnv("HOME", join(root, "home"));
  const launch = { cwd: join(root, cwd), args: [], env: { HOME: join(root, "home") } };
  const again = () => {
    const scan = new Scan();
    const configured = folders.map((folder) => folder.replace("{root}", root));
    const commands = workspaceCommands(scan, launch, configured, only);
    const skipped = scan.skipped.map(({ path, detail }) => `${path.slice(root.length + 1)}: ${detail}`);
    return { root, commands, names: commands.map(({ name }) => name), skipped };
  };
  return { ...again(), again };
}
const load = (text, folder = IN_REPO) => discover({ [`${folder}/x.md`]: text }).commands[0];

describe("folders", () => {
  test("go from the pane's folder up to the git root, then home, then the configured ones", () => {
    const places = ["repo/src/.agents/commands", IN_REPO, IN_HOME, "home/more", "shared", "repo/src/local"];
    const files = places.flatMap((place, index) =>
      places.slice(0, index + 1).map((_, number) => [`${place}/c${number}.md`, place]),
    );
    const { commands } = discover(
      { ...Object.fromEntries(files), ".agents/commands/above.md": "x" },
      { cwd: "repo/src", folders: ["~/more", "{root}/missing", "{root}/shared", "local"] },
    );
    expect(commands.map(({ body }) => body)).toEqual(places);
    expect(commands.map(({ scope }) => scope)).toEqual(["project", "project", "user", "user", "user", "project"]);
  });

  test("outside a repository only the pane's own folder counts", () => {
    const files = { "a/b/.agents/commands/own.md": "x", "a/.agents/commands/above.md": "x" };
    expect(discover(files, { cwd: "a/b" }).names).toEqual(["own"]);
  });

  test("the home folder's commands stay the user's when the pane is there", () => {
    const { commands, skipped } = discover({ [`${IN_HOME}/x.md`]: "@~/notes" }, { cwd: "home" });
    expect(commands).toMatchObject([{ name: "x", scope: "user" }]);
    expect(skipped).toEqual([]);
  });

  test("a configured folder inside the repository is as untrusted as the rest", () => {
    expect(discover({ "repo/more/x.md": "@~/notes" }, { folders: ["{root}/repo/more"] }).names).toEqual([]);
  });
});

describe("names", () => {
  test("are lower case, with one level of namespace", () => {
    const paths = ["Commit.md", "git/Push.md", "git/deep/no.md", "notes.txt", ".hidden.md", "é.md", "two words.md"];
    const { names, skipped } = discover(Object.fromEntries(paths.map((path) => [`${IN_REPO}/${path}`, "x"])));
    expect(names).toEqual(["commit", "git:push", "é"]);
    expect(skipped).toEqual([
      `${IN_REPO}/git/deep: a namespace is only one folder deep`,
      `${IN_REPO}/two words.md: its name cannot be typed after a slash`,
    ]);
  });

  test("the first of a canonical key wins, and reserved names are skipped", () => {
    const paths = [`${IN_REPO}/a_b.md`, `${IN_HOME}/A-B.md`, `${IN_REPO}/Help.md`, `${IN_REPO}/git/help.md`];
    const { names, skipped, root } = discover(Object.fromEntries(paths.map((path) => [path, "x"])));
    expect(names).toEqual(["a_b", "git:help"]);
    expect(skipped).toEqual([
      `${IN_REPO}/Help.md: /help is reserved`,
      `${IN_HOME}/A-B.md: /a_b is ${root}/${IN_REPO}/a_b.md`,
    ]);
  });

  test("a search for one name reads no other file", () => {
    const found = discover({ [`${IN_REPO}/a_b.md`]: "x", [`${IN_REPO}/empty.md`]: "" }, { only: "A-B" });
    expect(found).toMatchObject({ names: ["a_b"], skipped: [] });
  });
});

describe("frontmatter", () => {
  const lines = ["description: Ship it", 'argument-hint: "[env]"', "model: opus", "allowed-tools: Read, Bash(a, b:*)"];
  const file = (...frontmatter) => `---\n${frontmatter.join("\n")}\n---\n\nDeploy\n  $1\n`;

  test.each([
    ["clean", file(...lines)],
    ["CRLF and a BOM", `\uFEFF${file(...lines).replaceAll("\n", "\r\n")}`],
    ["a key that is not YAML", file("other: a: b: `c", ...lines)],
    ["a repeated key", file(...lines, "x: 1", "x: 2")],
    ["a list", file(...lines.slice(0, 3), "allowed-tools:", "- Read", "- Bash(a, b:*)")],
    ["a list among faults", file("allowed-tools:", "  - Read", "  - Bash(a, b:*)", "x: *y", ...lines.slice(0, 3))],
    ["a folded description", file("description: >-", "  Ship", "  it", ...lines.slice(1))],
  ])("reads the same with %s", (_, text) => {
    expect(load(text)).toMatchObject({
      description: "Ship it",
      argument_hint: "[env]",
      model: "opus",
      allowedTools: ["Read", "Bash(a, b:*)"],
      body: "Deploy\n  $1",
    });
  });

  test.each(["[a]", "[a] [b] | --c", "a: b", "fix #12", "1.10", "`x` y", "*all*", "2026-01-01", '"a" or "b"'])(
    "keeps %s as it is written",
    (text) => {
      const command = load(file(`description: ${text}`, `argument-hint: ${text}`));
      expect(command).toMatchObject({ description: text, argument_hint: text });
    },
  );

  test("the first line stands in for a description", () => {
    expect(load("\n# Tidy up\nmore")).toMatchObject({ description: "Tidy up", body: "# Tidy up\nmore" });
  });

  test("is never run as JavaScript", () => {
    const { root } = discover({ [`${IN_REPO}/x.md`]: "---js\nrequire('fs').writeFileSync('{root}/ran','')\n---\nx" });
    expect(existsSync(join(root, "ran"))).toBe(false);
  });
});

test("a file that cannot work costs only itself, and says why", () => {
  const { root, again } = discover({
    [`${IN_REPO}/big.md`]: "x".repeat(300_000),
    [`${IN_REPO}/good.md`]: "x",
    [`${IN_REPO}/open.md`]: "---\ndescription: x\ntext",
    [`${IN_HOME}/open.md`]: "the user's",
  });
  execFileSync("mkfifo", [join(root, IN_REPO, "pipe.md")]);
  const { names, skipped } = again();
  expect(names).toEqual(["good", "open"]);
  expect(skipped.map((line) => line.slice(IN_REPO.length + 1)).sort()).toEqual([
    "big.md: it is over 262144 bytes",
    "open.md: it has no text, or its frontmatter is not closed",
    "pipe.md: it is not a regular file",
  ]);
});

describe("a repository's template", () => {
  test.each([
    [`${IN_REPO}/x.md`, "private/x.md"],
    [`${IN_REPO}/ns`, "private"],
    [IN_REPO, "private"],
    ["repo/.agents", "private/agents"],
  ])("is skipped when %s is a link that leads outside", (link, target) => {
    const files = { "private/x.md": "x", "private/agents/commands/x.md": "x", [link]: { symlink: `{root}/${target}` } };
    expect(discover(files)).toMatchObject({ names: [], skipped: [expect.stringContaining("leads outside")] });
  });

  test("may be a link within the repository, and the user's may lead anywhere", () => {
    const links = {
      [`${IN_REPO}/a.md`]: { symlink: "../../doc.md" },
      [`${IN_HOME}/b.md`]: { symlink: "{root}/private/key" },
    };
    expect(discover({ "repo/doc.md": "x", ...links }).names).toEqual(["a", "b"]);
  });

  test.each(
    [
      "@{root}/private/key",
      "@/no/such/file",
      "see\n@~/.ssh/id",
      "(@~root/x)",
      "({root}/x,@{root}/private/key)",
      "@../private/key",
      "@src/../../private/key",
      "@out/key",
      "@out/missing",
      "@out, please",
      "@missing/../out/key",
      "@out/../private/key",
      '@"my link"',
      '@"my link#L1"',
      "@'../private/a b'",
      '@" {root}/private/key"',
      "@my\\ link",
      "@\\.\\./private/key",
      "@file://{root}/private/key",
      "@\u200b../private/key",
      "。@/no/such/file",
      "@.$9./private/key",
      "@$ARGUMENTS~/x",
      `@${"./".repeat(3000)}../private/key`,
      "@".repeat(200_000),
    ].map((text) => [text.slice(0, 40), text]),
  )("is skipped for %j", (_, text) => {
    expect(discover({ [`${IN_REPO}/x.md`]: text })).toMatchObject({
      names: [],
      skipped: [expect.stringContaining("@ mention")],
    });
  });

  test.each(
    [
      "@src/a.ts, @in/a.ts and @missing.md.",
      "@src/../src/a.ts",
      "mail me@example.com @ noon about @types/node",
      'import x from "@/lib/utils", with the `@/` alias',
      `split("@") ${"and so on, ".repeat(900)} "end"`,
      "@$1",
    ].map((text) => [text.slice(0, 40), text]),
  )("is listed with %j", (_, text) => {
    expect(load(text)?.body).toBe(text);
  });

  test("may point up as far as the repository's root", () => {
    expect(discover({ [`${IN_REPO}/x.md`]: "@../README.md" }, { cwd: "repo/src" }).names).toEqual(["x"]);
  });

  test.each([
    ["@$1", "../private/key"],
    ["@src/$1", "../../private/key"],
    ["@o$1/key", "ut"],
    ["$1../private/key", "@"],
  ])("%j is not sent with %j", (text, args) => {
    expect(() => promptOf(load(text), args)).toThrow(expect.objectContaining({ code: "unsafe_text" }));
  });

  test("passes on the user's own mention, and the user's template may point anywhere", () => {
    expect(promptOf(load("Read $ARGUMENTS"), "@~/notes.md")).toBe("Read @~/notes.md");
    expect(promptOf(load("Read @~/$1", IN_HOME), "notes.md")).toBe("Read @~/notes.md");
  });
});

describe("the prompt", () => {
  test("has the arguments appended only when there is no token", () => {
    expect(promptOf(load("Review"), "a b")).toBe("Review\n\na b");
    expect(promptOf(load("Review"), "")).toBe("Review");
    expect(promptOf(load("Review $2"), "a b")).toBe("Review b");
  });

  test("is refused when it would be empty or enormous", () => {
    expect(() => promptOf(load("$1"), "")).toThrow(expect.objectContaining({ code: "bad_request" }));
    const bomb = load("$ARGUMENTS".repeat(20_000));
    expect(() => promptOf(bomb, "x".repeat(200_000))).toThrow(expect.objectContaining({ code: "too_large" }));
  });
});
