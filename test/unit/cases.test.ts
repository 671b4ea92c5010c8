import { describe, expect, test } from "vitest";
import { KINDS } from "../../agent/kinds/registry.ts";
import { comparable, discovered, materialise, readCases } from "../support/cases.ts";
import { tempFolder } from "../support/files.ts";

for (const kind of KINDS) {
  describe(kind.name, () => {
    for (const recorded of readCases(kind.name)) {
      test(recorded.name, ({ onTestFinished }) => {
        const launch = materialise(tempFolder(onTestFinished), recorded);
        const [ours, theirs] = comparable(discovered(kind, launch), recorded.expect);
        expect(ours, recorded.why).toEqual(theirs);
      });
    }
  });
}
