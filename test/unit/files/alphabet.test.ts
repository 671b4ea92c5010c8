import * as fc from "fast-check";
import { expect, test } from "vitest";
import { alphabetically } from "../../../agent/files/alphabet.ts";

test("orders names as the collator does", async () => {
  const collator = new Intl.Collator("en");
  const character = fc.oneof(
    fc.constantFrom(..."aAbB-_:1é\u0301ßÆ说\t\0"),
    fc.integer({ min: 32, max: 126 }).map(String.fromCharCode),
  );
  const name = fc.array(character, { maxLength: 4 }).map((characters) => characters.join(""));
  const agrees = (start, a, b) =>
    void expect(Math.sign(alphabetically(start + a, start + b))).toBe(collator.compare(start + a, start + b));
  await fc.assert(fc.property(name, name, name, agrees), { seed: 1, numRuns: 10_000 });
});
