import { describe, expect, onTestFinished, test } from "vitest";
import { Scan } from "../../../agent/files/scan.ts";
import { vetted } from "../../../agent/kinds/hazards.ts";
import { findKind, KINDS } from "../../../agent/kinds/registry.ts";
import { BLANK } from "../../../agent/kinds/tui.ts";
import { tempFolder, writeFiles } from "../../support/files.ts";

const FILE = { name: "deploy", source: "command" };
const SKILL = { name: "audit", source: "skill", path: "/nowhere/audit/SKILL.md" };
const builtin = (name, argument_hint = undefined) => ({ name, source: "builtin", argument_hint });
const prompt = (text) => ({ type: "prompt", text });
const command = (entry, args) => ({ type: "command", entry, args });

function verdict(kind, submission) {
  try {
    return vetted(findKind(kind), submission) && "typed";
  } catch (error) {
    return error.code;
  }
}

describe.each(KINDS.map(({ name }) => name))("in %s", (kind) => {
  test("a prompt that would be more than text is refused, however it is padded", () => {
    for (const text of ["/new", "/Quit now", "exit", "QUIT", ":q", ":wq!"]) {
      for (const padding of ["", " ", "\r\n", "\u00a0", "\u200b", "\ufeff \u2060"]) {
        expect(verdict(kind, prompt(padding + text + padding)), JSON.stringify(padding + text)).toBe("unsafe_text");
      }
    }
  });

  test("the only control characters that pass are line ends and tabs", () => {
    const controls = Array.from({ length: 0xa0 }, (_, code) => String.fromCharCode(code)).filter((char) =>
      /\p{Cc}/u.test(char),
    );
    for (const submission of [prompt, (args) => command(FILE, args)]) {
      expect(controls.filter((char) => verdict(kind, submission(`a${char}b`)) === "typed")).toEqual(["\t", "\n", "\r"]);
      expect(verdict(kind, submission("a\f\u200b"))).toBe("unsafe_text");
    }
  });

  test("ordinary text is trimmed, and gets plain line ends", () => {
    expect(vetted(findKind(kind), prompt(" exit the loop!\r\n/b\r!c\u2028d\n"))).toEqual(
      prompt("exit the loop!\n/b\n!c\nd"),
    );
    expect(verdict(kind, prompt(" \u200b\n"))).toBe("bad_request");
  });

  test("no omitted built-in can ride in another command's arguments", () => {
    const omitted = findKind(kind).builtins.commands.filter((each) => each.omitted);
    for (const name of omitted.flatMap(({ name, aliases = [] }) => [name, ...aliases])) {
      expect(verdict(kind, command(FILE, `/other /${name.toUpperCase()}`)), name).toBe("unsafe_text");
      expect(verdict(kind, command(builtin("plan", "[prompt]"), `first /${name}`)), name).toBe("unsafe_text");
    }
    expect(verdict(kind, command({ ...FILE, name: "two words" }, ""))).toBe("unsafe_text");
  });
});

test.each([
  ["codex", prompt("$audit this"), "unsafe_text"],
  ["codex", prompt("$5 is too much"), "typed"],
  ["claude", prompt("$audit this"), "typed"],
  ["codex", command(builtin("status"), "now"), "bad_request"],
  ["opencode", command(builtin("status"), "now"), "bad_request"],
  ["opencode", command(builtin("review", "[commit]"), "main"), "typed"],
  ["opencode", command(FILE, "a $' b"), "unsafe_text"],
  ["pi", command(builtin("session"), "now"), "bad_request"],
  ["pi", command(FILE, "!`ls`"), "typed"],
  ["gemini", command(builtin("memory", "show|list"), ""), "bad_request"],
])("%s: %j is %s", (kind, submission, expected) => {
  expect(verdict(kind, submission)).toBe(expected);
});

test.each([
  ["claude", prompt("/etc/hosts is wrong"), "/etc/hosts is wrong"],
  ["claude", prompt("\u200b// TODO"), "// TODO"],
  ["claude", prompt("/unknown word"), `${BLANK}/unknown word`],
  ["claude", prompt("\u2060 !ls"), " !ls"],
  ["claude", prompt("a\u200f \u202eb\nא\u200f"), "a b\nא\u200f"],
  ["claude", command(builtin("plan", "[prompt]"), "!ls"), `${BLANK}!ls`],
  ["claude", command(builtin("add-dir", "<path>"), "/tmp"), "/tmp"],
  ["codex", prompt("/ about"), " / about"],
  ["pi", prompt("\u200b!ls"), `${BLANK}!ls`],
  ["pi", command(FILE, "!ls"), "!ls"],
  ["gemini", command(SKILL, "/clear"), `${BLANK}/clear`],
  ["gemini", command(SKILL, "/etc/hosts"), "/etc/hosts"],
])("%s: %j is typed as %j", (kind, submission, expected) => {
  const { text, args } = vetted(findKind(kind), submission);
  expect(text ?? args).toBe(expected);
});

describe("a command in opencode.json", () => {
  const TEMPLATES = {
    inline: "!`git log $ARGUMENTS`",
    plain: "Explain $ARGUMENTS",
    filed: "{file:./log.md}",
    hidden: "See {file:./.log.md}",
    outside: "{file:../log.md}",
    harmless: "{file:./explain.md}",
    unknown: "{file:{env:ELSEWHERE}/log.md}",
  };

  test.each(Object.keys(TEMPLATES))("is judged by its own template: %s", (name) => {
    const config = Object.fromEntries(Object.entries(TEMPLATES).map(([name, template]) => [name, { template }]));
    const root = writeFiles(tempFolder(onTestFinished), {
      "project/opencode.json": { json: { command: config } },
      "project/explain.md": TEMPLATES.plain,
      ...Object.fromEntries(["project/log.md", "project/.log.md", "log.md"].map((path) => [path, TEMPLATES.inline])),
    });
    const launch = { cwd: `${root}/project`, args: [], env: { HOME: `${root}/home` }, startedAt: Date.now() + 60_000 };
    const entry = findKind("opencode")
      .discover(launch, new Scan())
      .find((each) => each.name === name);
    const expected = ["plain", "harmless"].includes(name) ? "typed" : "unsafe_text";
    expect(verdict("opencode", command(entry, "main; echo hi"))).toBe(expected);
    expect(verdict("opencode", command(entry, "main"))).toBe("typed");
  });
});

describe.each(["claude", "opencode"])("shell substitution in %s", (kind) => {
  test.each([
    ["Do $ARGUMENTS", "!`ls`", "unsafe_text"],
    ["Do $1", '!"`ls`"', "unsafe_text"],
    ["Do $1", "!\u200b`ls`", "unsafe_text"],
    ["Do $ARGUMENTS", "```!\nls\n```", "unsafe_text"],
    ["Do $ARGUMENTS", "see `ls`; it works!", "typed"],
    ["Diff: !`git diff $1`", "main; ls", "unsafe_text"],
    ["Diff: !`git diff $1`", "origin/main~2", "typed"],
    ["Now!$ARGUMENTS", "`ls`", "unsafe_text"],
    ["$1`ls`", "go!", "unsafe_text"],
    ["Do $2", "`ls` !$ARGUMENTS", "unsafe_text"],
    ["Do $1 $2", "$ARGUMENTS`ls` !", "unsafe_text"],
    ["$1$2", "! `ls`", "unsafe_text"],
  ])("the template %j with %j is %s", (template, args, expected) => {
    expect(verdict(kind, command({ ...FILE, template }, args))).toBe(expected);
  });
});
