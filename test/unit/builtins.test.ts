import { describe, expect, test } from "vitest";
import { KINDS } from "../../agent/kinds/registry.ts";

const FIELDS = ["name", "aliases", "description", "argument_hint", "interactive", "duringTurn", "needs", "omitted"];
const ENDS_A_SESSION = /\b(log-?out|sign-?out|auth|exit|quit|q|delete|archive)\b/;
const namesOf = ({ name, aliases = [] }) => [name, ...aliases];

describe.each(KINDS)("the built-ins of $name", ({ builtins: { version, commands } }) => {
  const listed = commands.filter(({ omitted }) => !omitted);

  test("name the version that they were checked against", () => {
    expect(version).toMatch(/^\d+\.\d+\.\d+$/);
  });

  test("have no misspelt field", () => {
    expect(commands.flatMap(Object.keys).filter((field) => !FIELDS.includes(field))).toEqual([]);
  });

  test("have typable names and aliases, each used once", () => {
    const names = commands.flatMap(namesOf);
    expect(names.filter((name) => !/^[a-z_][a-z-_]*$/.test(name))).toEqual([]);
    expect(names).toEqual([...new Set(names)]);
  });

  test("are described in a line that fits a phone", () => {
    expect(listed).not.toEqual([]);
    for (const { name, description } of listed) expect(description, name).toMatch(/^[A-Z].{9,54}$/);
  });

  test("offer nothing that logs out, quits or deletes, though they know the way out", () => {
    const offered = listed.flatMap((builtin) => [...namesOf(builtin), builtin.argument_hint ?? ""]);
    expect(offered.filter((text) => ENDS_A_SESSION.test(text))).toEqual([]);
    expect(commands.flatMap(namesOf)).toContain("quit");
  });
});
