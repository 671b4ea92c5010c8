import { describe, expect, test } from "vitest";
import { readCatalogue } from "../../../agent/commands/catalogue.ts";
import { sortEntries } from "../../../agent/commands/native.ts";
import { RunReply } from "../../../shared/running.ts";
import { writeFiles } from "../../support/files.ts";
import { refusal, testHost } from "./host.ts";

const native = (name) => ({ [`project/.claude/commands/${name}.md`]: "native" });
const workspace = (name, text = `workspace ${name}`) => ({ [`project/.agents/commands/${name}.md`]: text });
const skill = (name, folder = ".claude") => ({
  [`project/${folder}/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: A skill\n---\nskill`,
});
const FILES = {
  ...native("deploy-prod"),
  ...native("both"),
  ...native("my_cmd"),
  ...skill("pdf"),
  ...skill("help"),
  ...workspace("both"),
  ...workspace("my-cmd"),
  ...workspace("reset"),
  ...workspace(
    "git/commit",
    "---\ndescription: Commit\nargument-hint: [why]\nmodel: opus\nallowed-tools: Read\n---\nCommit $1",
  ),
};

describe("a name", () => {
  test.each([
    ["deploy-prod", "/deploy-prod now"],
    ["/deploy-prod", "/deploy-prod now"],
    ["Deploy_Prod", "/deploy-prod now"],
    ["pdf", "/pdf now"],
    ["skill:pdf", "/pdf now"],
    ["Skill:PDF", "/pdf now"],
    ["compact", "/compact now"],
    ["review", "/code-review now"],
    ["both", "/both now"],
    ["my_cmd", "/my_cmd now"],
    ["my-cmd", "workspace my-cmd\n\nnow"],
    ["reset", "workspace reset\n\nnow"],
    ["GIT:commit", "Commit now"],
  ])("%s sends %j", async (command, expected) => {
    const host = testHost(FILES);
    await host.run(command, { arguments: "now" });
    expect(host.submitted).toEqual([expected]);
  });

  test.each([
    ...["deploy", "prod", "MY-CMD", "deploy-prod now", "/", "constructor"],
    ...["skill:deploy-prod", "skill:compact", "skill:git:commit", "skill:"],
    ...["logout", "LOGOUT", "/logout", "logout:", "exit", "quit", "skill:logout"],
  ])("%j is not found, and nothing is typed", async (command) => {
    const host = testHost(FILES);
    await expect(host.run(command)).rejects.toEqual(
      refusal("command_not_found", { status: 404, message: `Command not found: ${command}` }),
    );
    expect(host.sent).toEqual([]);
  });

  test("is found beyond the point where a listing is cut", async () => {
    const host = testHost(Object.assign({}, ...Array.from({ length: 600 }, (_, index) => native(`c${1000 + index}`))));
    await host.run("c1599");
    expect(host.submitted).toEqual(["/c1599"]);
  });

  test("is looked up afresh for each run", async () => {
    const host = testHost(workspace("x", "old"));
    await host.run("x");
    writeFiles(host.root, workspace("x", "new"));
    await host.run("x");
    expect(host.submitted).toEqual(["old", "new"]);
  });

  test.each([
    ["codex", skill("compact", ".agents"), "compact", { source: "builtin" }],
    ["codex", skill("compact", ".agents"), "skill:compact", { source: "skill", trigger: "$" }],
    ["codex", skill("pdf", ".agents"), "pdf", { source: "skill", trigger: "$" }],
    [
      "pi",
      { "home/.pi/agent/skills/pdf/SKILL.md": Object.values(skill("pdf"))[0] },
      "skill:pdf",
      { name: "skill:pdf" },
    ],
    ["claude", skill("help"), "skill:help", { source: "skill" }],
  ])("in %s, case %#, is the right entry", (kind, files, name, expected) => {
    const { pane, settings } = testHost(files);
    expect(readCatalogue(kind, pane.launch, settings.command_folders, name).names.matching(name)).toMatchObject([
      expected,
    ]);
  });
});

describe("reserved names", () => {
  test.each(["help", "commands", "HELP"])("%s lists the runner surface and types nothing", async (command) => {
    const host = testHost({ ...FILES, ...workspace("help"), ...native("commands") });
    const lines = (await host.run(command)).parts[0].text.split("\n");
    expect(lines.map((line) => line.split(" ")[0])).toEqual((await host.list()).entries.map(({ name }) => `/${name}`));
    expect(lines).toContain("/git:commit [why] - Commit (tools: Read)");
    expect(host.sent).toEqual([]);
  });

  test.each([
    [workspace("clear"), "/clear"],
    [native("clear"), "/new"],
    [{ ...native("clear"), ...skill("new") }, "/reset"],
  ])("clear starts a new conversation under a free name, case %#", async (files, expected) => {
    const host = testHost(files);
    await host.run("clear");
    expect(host.submitted).toEqual([expected]);
  });

  test("clear is neither listed nor typed when files have taken all its names", async () => {
    const host = testHost({ ...native("clear"), ...native("new"), ...native("reset") });
    await expect(host.run("clear")).rejects.toEqual(refusal("command_shadowed", { status: 409 }));
    expect(host.sent).toEqual([]);
    expect((await host.list()).entries.map(({ name }) => name)).not.toContain("clear");
  });
});

test("clear is not listed for an agent that was started without its commands", async () => {
  const host = testHost();
  host.pane.launch.args = ["--disable-slash-commands"];
  expect((await host.list()).entries.map(({ name }) => name)).toEqual(["commands", "help"]);
});

describe("the runner surface", () => {
  test("has each name once, as the entry that would run, in the listing's order", async () => {
    const { entries, skipped } = await testHost(FILES).list();
    const spellings = entries.flatMap(({ name, aliases = [] }) => [name, ...aliases]);
    expect(spellings).toEqual([...new Set(spellings)]);
    expect(entries).toEqual(sortEntries(entries));
    expect(Object.fromEntries(entries.map(({ name, source }) => [name, source]))).toMatchObject({
      help: "reserved",
      commands: "reserved",
      clear: "reserved",
      both: "command",
      pdf: "skill",
      "skill:help": "skill",
      reset: "workspace",
      compact: "builtin",
    });
    expect(skipped).toContainEqual(
      expect.objectContaining({ path: expect.stringContaining(".agents/commands/both.md"), reason: "shadowed" }),
    );
  });

  test.each(["claude", "codex", "opencode", "gemini", "pi"])("of %s has the same workspace command", async (kind) => {
    const { entries } = await testHost(FILES, { kind }).list();
    expect(entries.filter(({ name }) => ["git:commit", "clear"].includes(name))).toMatchObject([
      { source: "workspace", scope: "project", description: "Commit", argument_hint: "[why]" },
      { source: "reserved" },
    ]);
  });

  test.each(["/logout", "exit", "a\x1b[201~b"])("leaves out the template %j, which is never typed", async (text) => {
    const host = testHost(workspace("x", text));
    const { entries, skipped } = await host.list();
    expect(entries.map(({ name }) => name)).not.toContain("x");
    expect(skipped).toContainEqual(
      expect.objectContaining({ path: expect.stringMatching(/x\.md$/), reason: "broken" }),
    );
    await expect(host.run("x")).rejects.toEqual(refusal("unsafe_text"));
    expect(host.sent).toEqual([]);
  });

  test("of Codex has a template that starts with a token, which is no skill's name", async () => {
    const { entries } = await testHost(workspace("x", "$ARGUMENTS, please"), { kind: "codex" }).list();
    expect(entries.map(({ name }) => name)).toContain("x");
  });

  test("of an unknown agent has only what needs no typing", async () => {
    const { entries } = await testHost(FILES, { kind: "other" }).list();
    expect(entries.map(({ name }) => name).sort()).toEqual(["commands", "help"]);
  });
});

describe("the reply", () => {
  test("has the screen, in OpenCode's shape", async () => {
    const reply = await testHost(FILES).run("both", { pane: "default/w1:p1" });
    expect(RunReply.parse(reply)).toMatchObject({
      role: "assistant",
      provider: "opencode",
      model: null,
      info: { sessionID: "default/w1:p1", role: "assistant", agent: "claude" },
      parts: [{ type: "text", messageID: reply.info.id, text: expect.stringContaining("❯ /both") }],
    });
  });

  test("reports a model, and that it was not applied", async () => {
    const host = testHost(FILES);
    expect(await host.run("git:commit")).toMatchObject({ model: "opus", model_applied: false });
    expect(await host.run("git:commit", { model: "a/b", agent: "plan" })).toMatchObject({
      model: "a/b",
      model_applied: false,
    });
  });
});

describe("GET /command", () => {
  const list = async (host, request) =>
    Object.fromEntries((await host.handlers.openCodeCommands(request, host.call())).map((each) => [each.name, each]));

  test("lists a pane's commands, named by its id, by its folder or by being the only one", async () => {
    const host = testHost(FILES);
    for (const request of [{ pane: "w1:p1" }, { directory: `${host.root}/project/` }, {}]) {
      expect(await list(host, request)).toMatchObject({
        pdf: { source: "skill", template: "", hints: [] },
        compact: { source: "command" },
        "git:commit": { description: "Commit", source: "command", template: "", hints: ["$ARGUMENTS"] },
      });
    }
  });

  test("lists what works in every kind when no one agent is meant", async () => {
    const host = testHost({ ...native("own"), ...workspace("ours"), "home/.agents/commands/mine.md": "x" });
    host.panes.push({ ...host.pane, id: "w1:p2", kind: "codex" });
    const everywhere = ["mine", "clear", "commands", "help"];
    expect(Object.keys(await list(host, { directory: `${host.root}/project` }))).toEqual(["ours", ...everywhere]);
    expect(Object.keys(await list(host, { directory: "/no/such/folder" }))).toEqual(everywhere);
    expect(Object.keys(await list(host, {}))).toEqual(everywhere);
  });

  test("refuses a relative folder and an unknown pane", async () => {
    const host = testHost();
    await expect(list(host, { directory: "project" })).rejects.toEqual(refusal("bad_request"));
    await expect(list(host, { pane: "w9:p9" })).rejects.toEqual(refusal("pane_not_found"));
  });
});

test("a search that was cut runs an exact name, and never says that another does not exist", async () => {
  const host = testHost({
    [`project/.claude/commands/${"deep/".repeat(20)}lost.md`]: "Lost",
    "project/.claude/commands/a-b.md": "Found",
  });
  await host.run("a-b");
  for (const name of ["unknown", "A_B"]) {
    await expect(host.run(name)).rejects.toEqual(
      refusal("search_cut", { message: expect.stringContaining("/deep/deep") }),
    );
  }
  expect(host.submitted).toEqual(["/a-b"]);
});
