import * as fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalKey } from "../../../shared/slash/line.ts";
import { canonicalBuiltin, definitions, isReserved, RESERVED_NAMES } from "../../../shared/slash/reserved.ts";

test("the runner defines help, its alias and clear, and the pane surface has none", () => {
  expect(definitions("runner")).toMatchObject([
    { name: "help", aliases: ["commands"], owner: "runner", surfaces: ["runner"] },
    { name: "commands", aliases: [], aliasFor: "help", owner: "runner" },
    { name: "clear", owner: "agent" },
  ]);
  expect(definitions("pane")).toEqual([]);
});

test("each reserved name has its line of help", () => {
  expect([...RESERVED_NAMES]).toEqual(definitions("runner").map(({ name, description }) => [name, description]));
});

test("changing a definition changes no other", () => {
  const before = structuredClone(definitions("runner"));
  fc.assert(
    fc.property(fc.nat(before.length - 1), fc.string(), (index, text) => {
      const copy = definitions("runner")[index];
      copy.name = text;
      copy.aliases.push(text);
      copy.surfaces.pop();
      expect(definitions("runner")).toEqual(before);
    }),
  );
});

test("a reserved name is reserved in any case, and leads to its definition", () => {
  const spellings = fc
    .constantFrom(...definitions("runner"))
    .chain((definition) => fc.tuple(fc.constant(definition), fc.mixedCase(fc.constant(definition.name))));
  fc.assert(
    fc.property(spellings, ([{ name, aliasFor }, spelling]) => {
      expect(isReserved(spelling)).toBe(true);
      expect(canonicalBuiltin(spelling)).toEqual({ canonical: aliasFor ?? name, known: true });
    }),
  );
});

test("any other name is free, and comes back as its canonical key", () => {
  const others = fc.oneof(fc.string(), fc.constantFrom("git:help", "helper", "constructor", "__proto__"));
  fc.assert(
    fc.property(others, (name) => {
      fc.pre(!/^(help|commands|clear)$/i.test(name));
      expect(isReserved(name)).toBe(false);
      expect(canonicalBuiltin(name)).toEqual({ canonical: canonicalKey(name), known: false });
    }),
  );
});
