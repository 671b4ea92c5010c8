import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isHelp, isReserved } from "../../../shared/slash/reserved.ts";

test.each([
  ["help", true],
  ["commands", true],
  ["clear", false],
])("%s is reserved in any case", (name, asksForHelp) => {
  fc.assert(
    fc.property(fc.mixedCase(fc.constant(name)), (spelling) => {
      expect([isReserved(spelling), isHelp(spelling)]).toEqual([true, asksForHelp]);
    }),
  );
});

test("any other name is free", () => {
  const others = fc.oneof(fc.string(), fc.constantFrom("git:help", "helper", "constructor", "__proto__"));
  fc.assert(
    fc.property(others, (name) => {
      fc.pre(!/^(help|commands|clear)$/i.test(name));
      expect([isReserved(name), isHelp(name)]).toEqual([false, false]);
    }),
  );
});
