// Holds one kind's lister against its real binary. SEED and LAYOUTS choose other random layouts, or more.
import * as fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { findKind } from "../../../agent/kinds/registry.ts";
import { comparable, discovered, materialise, readCases } from "../../support/cases.ts";
import { tempFolder } from "../../support/files.ts";
import { startMockModel } from "../../support/mock-model.ts";

const model = await startMockModel(afterAll);
/**
 * - `ask(launch, url, root)` starts the binary with `launch`'s `cwd`, `args` and `env`, confined to the mock model at
 *   `url`. It resolves to the commands as a case's `expect` holds them: no built-ins, and nothing that cannot be typed.
 * - `layouts` is an arbitrary of cases without `expect`, and `count` is how many to try.
 * - `fields` are compared in random layouts, besides the name.
 */
export function describeConformance(kindName, { ask, layouts, count, fields = [] }) {
  const kind = findKind(kindName);

  describe(`${kindName} still gives the recorded answer`, () => {
    for (const recorded of readCases(kindName)) {
      test.concurrent(recorded.name, async ({ onTestFinished }) => {
        const root = tempFolder(onTestFinished);
        const [now, then] = comparable(await ask(materialise(root, recorded), model.url, root), recorded.expect);
        expect(now, `${kindName} has changed (- recorded, + now). The rule was: ${recorded.why}`).toEqual(then);
      });
    }
  });

  // Each layout is a test of its own, and is not shrunk: one run shows every difference, in a bounded time.
  const seed = Number(process.env.SEED ?? 1);
  const numRuns = Number(process.env.LAYOUTS ?? count);
  describe(`${kindName} and slashwire agree, seed ${seed}`, () => {
    const sample = [];
    beforeAll(async () => void sample.push(...(await fc.sample(layouts, { seed, numRuns }))));

    for (let index = 0; index < numRuns; index++) {
      test.concurrent(`layout ${index}`, async ({ onTestFinished }) => {
        const root = tempFolder(onTestFinished);
        const launch = materialise(root, sample[index]);
        // We look first, since an agent may write to its own records as it starts.
        const found = discovered(kind, launch);
        const answer = (await ask(launch, model.url, root)).map((command) =>
          Object.fromEntries(Object.entries(command).filter(([field]) => field === "name" || fields.includes(field))),
        );
        const [ours, theirs] = comparable(found, answer);
        expect(ours, `- ${kindName}, + slashwire, in the layout ${JSON.stringify(sample[index])}\n`).toEqual(theirs);
      });
    }
  });
}
