import { describe, expect, onTestFinished, test, vi } from "vitest";
import { paneSurface } from "../../../agent/commands/native.ts";
import { claude } from "../../../agent/kinds/claude/index.ts";
import { materialise } from "../../support/cases.ts";
import { tempFolder } from "../../support/files.ts";
import { listNative, toListing } from "../../support/listing.ts";

const launchWith = (files, more = {}) => materialise(tempFolder(onTestFinished), { files, ...more });
const reply = (launch, limit = 500) => toListing("w1:p2", "claude", listNative("claude", launch), limit);
const namesOf = ({ commands }) => commands.map(({ name }) => name);
const BUILTINS = claude.builtins.commands.filter(({ omitted }) => !omitted).map(({ name }) => name);

describe("the order", () => {
  test("is scope, then source, then name, with built-ins last", () => {
    const launch = launchWith(
      {
        "home/.claude/skills/a-plugin/.claude-plugin/plugin.json": { json: { name: "a-plugin" } },
        "home/.claude/skills/a-plugin/commands/go.md": "Go",
        "home/.claude/skills/b-skill/SKILL.md": "Go",
        "home/.claude/commands/c-command.md": "Go",
        "kit/commands/go.md": "Go",
        "project/.claude/skills/m-skill/SKILL.md": "Go",
        "project/.claude/commands/Zeta.md": "Go",
        "project/.claude/commands/été.md": "Go",
        "project/.claude/workflows/flow.js": 'export const meta = { name: "flow", description: "Go" };',
      },
      { args: ["--plugin-dir", "../kit"] },
    );
    const project = ["été", "flow", "Zeta", "m-skill", "kit:go"];
    const user = ["c-command", "b-skill", "a-plugin:go"];
    expect(namesOf(reply(launch))).toEqual([...project, ...user, ...BUILTINS.toSorted((a, b) => a.localeCompare(b))]);
  });

  test("has a name once: a file replaces a built-in, or takes its alias", () => {
    const { commands } = reply(
      launchWith({ "project/.claude/commands/compact.md": "Mine", "home/.claude/commands/new.md": "Mine" }),
    );
    expect(commands.filter(({ name }) => name === "compact")).toEqual([
      { name: "compact", description: "Mine", source: "command", scope: "project" },
    ]);
    expect(commands.find(({ name }) => name === "clear").aliases).toEqual(["reset"]);
  });
});

describe("a limit", () => {
  const files = Object.fromEntries([..."abcde"].map((name) => [`project/.claude/commands/${name}.md`, "Go"]));
  const total = BUILTINS.length + 5;

  test("that everything fits leaves no mark", () => {
    expect(Object.keys(reply(launchWith(files), total))).toEqual(["pane", "agent_kind", "commands"]);
  });

  test("drops the last files, keeps the built-ins, and gives the total", () => {
    const listing = reply(launchWith(files), total - 3);
    expect(listing).toMatchObject({ truncated: true, total });
    expect(namesOf(listing).slice(0, 2)).toEqual(["a", "b"]);
    expect(namesOf(listing).slice(2).sort()).toEqual(BUILTINS.toSorted());
  });

  test("below the number of built-ins still holds", () => {
    const listing = reply(launchWith(files), 2);
    expect(listing).toMatchObject({ truncated: true, total, commands: [{ source: "builtin" }, { source: "builtin" }] });
  });
});

describe("a command", () => {
  const sent = (entry) =>
    toListing("here", "pi", { skipped: [], entries: [{ name: "go", source: "command", ...entry }] }, 1).commands[0];

  test("carries neither its path nor an empty field", () => {
    const entry = { path: "/home/me/go.md", description: " ", argument_hint: "", aliases: [] };
    expect(sent(entry)).toStrictEqual({ name: "go", source: "command" });
  });

  test("is described on one line, with no control characters", () => {
    expect(sent({ description: " a\r\n\tb\u001bc\u2028d " }).description).toBe("a b c d");
  });

  test("has long texts cut between characters", () => {
    const { description, argument_hint } = sent({ description: "😀".repeat(600), argument_hint: "x".repeat(300) });
    expect([description, argument_hint]).toEqual([`${"😀".repeat(511)}…`, `${"x".repeat(255)}…`]);
  });
});

test("the pane's surface leaves out what does not work after a slash, and says why", () => {
  const entries = [
    { name: "ready", source: "command", path: "/a" },
    { name: "mention", source: "skill", trigger: "$", path: "/b" },
    { name: "fresh", source: "command", needs_reload: true, path: "/c" },
    { name: "help", source: "reserved" },
  ];
  expect(paneSurface({ entries, skipped: [] })).toEqual({
    entries: [entries[0]],
    skipped: [
      { path: "/b", reason: "ignored", detail: "it is typed as $mention" },
      { path: "/c", reason: "ignored", detail: "it is newer than the running agent" },
    ],
  });
});

test("a kind with no lister has an empty list", () => {
  expect(listNative("aider", launchWith({}))).toEqual({ entries: [], skipped: [], cut: false });
});

test("discovery that fails as a whole gives an empty list, and a log line that quotes nothing", () => {
  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  vi.spyOn(claude, "discover").mockImplementation(() => JSON.parse("a secret"));
  onTestFinished(() => void vi.restoreAllMocks());

  expect(reply(launchWith({})).commands).toEqual([]);
  expect(stderr.mock.calls.join()).toMatch(/discovery_failed.*SyntaxError/);
  expect(stderr.mock.calls.join()).not.toContain("secret");
});
