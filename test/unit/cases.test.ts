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

    test("declares every variable that steers a case, so that a pane passes it on", () => {
      const steering = readCases(kind.name).flatMap(({ env = {}, files }) =>
        Object.keys(env).filter((name) => !JSON.stringify(files).includes(`{env:${name}}`)),
      );
      expect(kind.variables).toEqual(expect.arrayContaining(steering));
    });
  });
}
