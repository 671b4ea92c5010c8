import { expect, test } from "vitest";
import { builtinsOf } from "../../agent/commands/builtins.ts";

const builtins = {
  version: "1.10.0",
  older: [
    { version: "1.2.0", lacks: ["new", "newest"] },
    { version: "1.9.0", lacks: ["newest"] },
  ],
  commands: [{ name: "old" }, { name: "new" }, { name: "newest" }, { name: "undo", needs: "conversation" }],
};

function offered(version, states?) {
  const found = builtinsOf({ builtins, record: { versionOf: () => version } }, { process: {}, states });
  return [found.builtins.map(({ name }) => name).join(" "), found.isUnchecked];
}

test.each([
  ["0.9.0", "old", false],
  ["1.2.0", "old", false],
  ["1.8.9", "old", false],
  ["1.9.0", "old new", false],
  ["1.9.5", "old new", false],
  ["1.10.0", "old new newest", false],
  ["1.10.0-preview.3", "old new newest", false],
  ["1.10.1", "old new newest", true],
  [undefined, "old new newest", false],
])("version %s has %s", (version, names, isUnchecked) => {
  expect(offered(version)).toEqual([names, isUnchecked]);
});

test("a built-in that needs a state is offered in it", () => {
  expect(offered("1.2.0", ["conversation"])).toEqual(["old undo", false]);
});
