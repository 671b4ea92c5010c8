import * as fc from "fast-check";
import { expect, test } from "vitest";
import { applyPatch, makePatch } from "../../../shared/events.ts";

const word = fc.constantFrom("", "a", "b", "1");
const value = fc.oneof(
  fc.constantFrom(null, undefined, true),
  fc.array(word).map((lines) => lines.join("\n")),
  fc.array(fc.oneof(word, fc.record({ id: word }))),
);
const body = fc.dictionary(fc.constantFrom("text", "rows", "title"), value);
const sent = (json) => JSON.parse(JSON.stringify(json));

test("a patch turns any body into any other", () => {
  fc.assert(
    fc.property(body, body, (before, now) => {
      const patch = makePatch(before, now);
      expect(patch ? applyPatch(sent(before), sent(patch)) : sent(before)).toEqual(sent(now));
      expect(makePatch(now, sent(now))).toBeUndefined();
    }),
  );
});

test("a patch repeats nothing that the device has", () => {
  const before = { title: "Same", text: "one\ntwo", messages: [{ id: "a" }, { id: "b" }] };
  expect(makePatch(before, { title: "Same", text: "two\nthree", messages: [{ id: "b" }, { id: "c" }] })).toEqual({
    keep: ["title"],
    set: {},
    items: { text: [1, "three"], messages: [1, { id: "c" }] },
  });
});
