import * as fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalKey } from "../../../shared/slash/line.ts";
import { Registry } from "../../../shared/slash/registry.ts";

const name = fc.stringMatching(/^[aAbB_:-]{1,3}$/);
const commands = fc.array(fc.record({ name }), { maxLength: 30 });

test("an empty registry is usable", () => {
  expect(new Registry().get("anything")).toBeUndefined();
  expect(new Registry().list()).toEqual([]);
});

test("any spelling finds the first command of its key", () => {
  fc.assert(
    fc.property(commands, name, (list, wanted) => {
      expect(new Registry(list).get(wanted)).toBe(
        list.find((each) => canonicalKey(each.name) === canonicalKey(wanted)),
      );
    }),
  );
});

test("it lists each key once, in the order given", () => {
  fc.assert(
    fc.property(commands, (list) => {
      const keys = (some) => some.map((each) => canonicalKey(each.name));
      expect(keys(new Registry(list).list())).toEqual([...new Set(keys(list))]);
    }),
  );
});
