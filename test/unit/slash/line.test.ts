import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { canonicalKey, parseLine } from "../../../shared/slash/line.ts";

const name = fc.stringMatching(/^[A-Za-z0-9é][\w:./é-]*$/).filter((text) => !text.endsWith(":"));
const gap = fc.stringMatching(/^[ \t\r\n]+$/);
const anyText = fc.string({ unit: "binary" });

describe("parseLine", () => {
  test.each([
    ["/think high", "think", "high"],
    ["/think: high", "think", "high"],
    ["/think:", "think", ""],
    ["/think::", "think:", ""],
    ["/think:high", "think:high", ""],
    ["/Git:Commit  fix   it ", "git:commit", "fix   it"],
    ["/ui/hi there", "ui/hi", "there"],
    ["  /note\r\nfirst\nsecond\n", "note", "first\nsecond"],
  ])("splits %j", (line, name, args) => {
    expect(parseLine(line)).toMatchObject({ name, args });
  });

  test.each(["", "/", "/:", "/: x", "//", "//foo", "/ foo", "/\tfoo", "foo", "see /foo"])(
    "%j is no command",
    (line) => {
      expect(parseLine(line)).toBeUndefined();
    },
  );

  test("gives back any name and arguments, with or without a colon", () => {
    fc.assert(
      fc.property(name, fc.constantFrom("", ":"), gap, anyText, (typedName, colon, space, args) => {
        const expected = { name: typedName.toLowerCase(), typedName, args: args.trim() };
        expect(parseLine(`/${typedName}${colon}${space}${args}`)).toEqual(expected);
      }),
    );
  });

  test("never gives an empty name, a name with a space or padded arguments", () => {
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(..."/: \n\u00a0aB\0") }), (text) => {
        const line = parseLine(`/${text}`);
        fc.pre(line !== undefined);
        expect(line.name).toMatch(/^[^\s/]\S*$/);
        expect(line.args).toBe(line.args.trim());
      }),
    );
  });
});

describe("canonicalKey", () => {
  test("folds case and underscores, and keeps namespaces", () => {
    expect(canonicalKey("Git:Dock_Discord")).toBe("git:dock-discord");
  });

  test("is its own fixed point", () => {
    fc.assert(fc.property(anyText, (text) => canonicalKey(canonicalKey(text)) === canonicalKey(text)));
  });

  test("is the same for every spelling of a name", () => {
    fc.assert(
      fc.property(name, (text) => canonicalKey(text.toUpperCase().replaceAll("-", "_")) === canonicalKey(text)),
    );
  });
});
