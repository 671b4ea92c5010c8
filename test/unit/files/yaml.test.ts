import matter from "gray-matter";
import { expect, test } from "vitest";
import { parseGrayMatter } from "../../../agent/files/yaml.ts";

test("gray-matter keeps nothing, so faulty YAML fails every time, at its line", () => {
  const text = "when: 2026-01-01\nlist: [a\nname: b: c";
  expect([parseGrayMatter(text).fault?.line, parseGrayMatter(text).fault?.line]).toEqual([3, 3]);
  expect(matter.cache).toEqual({});
});

test("a line that looks like a fence does not end the text", () => {
  expect(parseGrayMatter("size: 1.5\n---x: 2").value).toEqual({ size: 1.5, "---x": 2 });
});

test("a long run of blank lines does not take quadratic time", () => {
  const before = process.cpuUsage();
  expect(parseGrayMatter(`size: 1.5${"\n".repeat(60_000)}name: a`).value).toEqual({ size: 1.5, name: "a" });
  // Unshortened, the run takes several seconds.
  expect(process.cpuUsage(before).user).toBeLessThan(1_000_000);
});
