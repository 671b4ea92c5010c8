import * as fc from "fast-check";
import { expect, test } from "vitest";
import { expand } from "../../../agent/commands/workspace/template.ts";

const tricky = fc.string({ unit: fc.constantFrom("$1", "$ARGUMENTS", "$&", "$$", "$`", " ", "\n", "a", '"') });
const plain = fc.string().filter((text) => !text.includes("$"));

test.each([
  ["<$ARGUMENTS>", "a  b\nc", "<a  b\nc>"],
  ["$2 $1", "a \t b", "b a"],
  ["<$1><$3><$ARGUMENTS>", "", "<><><>"],
  ["$10", "a b c d e f g h i j", "a0"],
  ["$9", "a b c d e f g h i j", "i"],
  ["$1|$2", '"a b"', '"a|b"'],
  ["$0 $ARGUMENT $arguments $", "a", "$0 $ARGUMENT $arguments $"],
])("expands %j with %j", (body, args, expected) => {
  expect(expand(body, args)).toBe(expected);
});

test("arguments arrive as they are, whatever tokens they hold", () => {
  fc.assert(
    fc.property(plain, tricky, plain, (before, args, after) => {
      expect(expand(`${before}$ARGUMENTS${after}`, args)).toBe(before + args + after);
    }),
  );
});

test("a position gives its word, or nothing", () => {
  const words = fc.array(fc.stringMatching(/^[!-~]+$/), { maxLength: 12 });
  fc.assert(
    fc.property(words, fc.integer({ min: 1, max: 9 }), (list, position) => {
      expect(expand(`$${position}`, ` ${list.join(" \n")}`)).toBe(list[position - 1] ?? "");
    }),
  );
});

test("a body changes exactly when it has a token", () => {
  fc.assert(fc.property(tricky, (body) => (expand(body, "") === body) === !/\$(ARGUMENTS|[1-9])/.test(body)));
});
