import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { linesBackward, linesForward } from "../../../agent/files/json-lines.ts";
import { tempFolder } from "../../support/files.ts";

function fileOf(text) {
  const path = join(tempFolder(onTestFinished), "record.jsonl");
  writeFileSync(path, text);
  return path;
}
const values = (lines) => Array.from(lines, (line) => line.parse());

test("both directions find the same lines, wherever they fall among the chunks", async () => {
  const path = fileOf("");
  const length = fc.oneof(
    fc.nat(20),
    fc.integer({ min: 65_500, max: 65_540 }),
    fc.nat(400_000),
    fc.integer({ min: 1_000_000, max: 1_500_000 }),
  );
  await fc.assert(
    fc.property(
      fc.array(length, { maxLength: 6 }),
      fc.constantFrom("\n", "\r\n"),
      fc.boolean(),
      (lengths, end, isEnded) => {
        const lines = lengths.map((count, id) => JSON.stringify({ text: "x".repeat(count), id }));
        writeFileSync(path, lines.join(end) + (isEnded && lines.length > 0 ? end : ""));
        const seen = (found) =>
          found.map((line) => [line.start, line.end, line.parse().id, line.bytes.toString("latin1", 0, 8)]);
        const forward = [...linesForward(path)];
        expect(values(forward).map(({ id }) => id)).toEqual(lengths.map((_, id) => id));
        expect(seen([...linesBackward(path)].reverse())).toEqual(seen(forward));
        if (forward[1]) expect(seen([...linesBackward(path, forward[1].end)])).toEqual(seen([forward[1], forward[0]]));
      },
    ),
    { numRuns: 60 },
  );
}, 120_000);

test("a broken, blank or half-written line costs only itself", () => {
  const path = fileOf('{"a":1}\n\nnonsense\n[]\n{"b":2}\n{"c":');
  expect(values(linesBackward(path)).filter(Boolean)).toEqual([{ b: 2 }, { a: 1 }]);
  appendFileSync(path, "3}\n");
  expect(values(linesBackward(path))[0]).toEqual({ c: 3 });
});

test.each(["x", "é", "👍", '"', "\\", "\u0001"])(
  "a huge string of %j is cut, and the fields after it are kept",
  (unit) => {
    const [line] = linesBackward(fileOf(`${JSON.stringify({ output: unit.repeat(3_000_000), id: "kept" })}\n`));
    const { output, id } = line.parse(1_001);
    expect([id, output.replaceAll(unit, ""), output.length < 1_010]).toEqual(["kept", "…", true]);
  },
);

test("a file that is missing, or goes while it is read, has no more lines", () => {
  const path = fileOf(`${JSON.stringify({ text: "x".repeat(200_000) })}\n{"last":true}\n`);
  const lines = linesBackward(path);
  expect(lines.next().value.parse()).toEqual({ last: true });
  rmSync(path);
  expect([[...lines], [...linesBackward(path)], [...linesForward(path)]]).toEqual([[], [], []]);
});
