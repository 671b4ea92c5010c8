import * as fc from "fast-check";
import { expect, test } from "vitest";
import { matchIn, rank, searchable } from "../../shared/slash/rank.ts";

const toCommand = (entry) => ({ source: "command", ...(typeof entry === "string" ? { name: entry } : entry) });
const ranked = (entries, typed) => rank(searchable(entries.map(toCommand)), typed).map(({ name }) => name);

test("an empty query keeps the server's order", () => {
  expect(ranked(["zebra", "apple", "mango"], "")).toEqual(["zebra", "apple", "mango"]);
});

test("ranks by prefix, then segment or alias, substring, fuzzy match and description", () => {
  const entries = [
    "unrelated",
    { name: "audit", description: "Review the dependencies" },
    "remove",
    "preview",
    "git:revert",
    { name: "undo", aliases: ["revoke"] },
    "team/review",
    "review",
  ];
  expect(ranked(entries, "rev")).toEqual(["review", "git:revert", "undo", "team/review", "preview", "remove", "audit"]);
});

test("the name as typed comes first, then the same name folded, then longer names", () => {
  expect(ranked(["deploy-all", "deploy", "Deploy"], "Deploy")).toEqual(["Deploy", "deploy", "deploy-all"]);
});

test("a whole alias comes before the start of one", () => {
  const entries = [
    { name: "digest", aliases: ["newsletter"] },
    { name: "clear", aliases: ["NEW"] },
  ];
  expect(ranked(entries, "new")).toEqual(["clear", "digest"]);
});

test("a segment counts even when the query also occurs earlier in the name", () => {
  expect(ranked(["contest", "latest:test"], "test")).toEqual(["latest:test", "contest"]);
});

test("ignores case, and `_` against `-`, in names and descriptions", () => {
  const entries = [{ name: "other", description: "Like FIX_BUG" }, "Fix_Bug", "fix-bugs"];
  expect(ranked(entries, "fIX-b")).toEqual(["Fix_Bug", "fix-bugs", "other"]);
  expect(ranked(entries, "fix_b")).toEqual(["Fix_Bug", "fix-bugs", "other"]);
  expect(ranked(entries, "fixbug")).toEqual(["Fix_Bug", "fix-bugs"]);
});

test("a tighter fuzzy match comes first, and the loosest still beats a description", () => {
  const loose = `c${"x".repeat(100)}mt`;
  const entries = [{ name: "a", description: "cmts" }, loose, "create-migration", "commit"];
  expect(ranked(entries, "cmt")).toEqual(["commit", "create-migration", loose, "a"]);
});

test("a query is text, not a pattern", () => {
  expect(ranked(["abc", "a.*", "(x"], ".*")).toEqual(["a.*"]);
  expect(ranked(["abc", "a.*", "(x"], "(")).toEqual(["(x"]);
});

test("halves of different emoji do not spell a third", () => {
  expect(ranked(["😁🈀", "a😀"], "😀")).toEqual(["a😀"]);
});

test("any name, typed in full, comes first, and no command appears twice", () => {
  const names = fc.uniqueArray(fc.string({ minLength: 1, unit: "grapheme" }), { minLength: 1 });
  fc.assert(
    fc.property(names, fc.nat(), (all, pick) => {
      const wanted = all[pick % all.length];
      const result = ranked(all, wanted);
      expect(result[0]).toBe(wanted);
      expect(new Set(result).size).toBe(result.length);
    }),
  );
});

test("a whole word of the description comes before scattered letters, and a part of a word after them", () => {
  const entries = [
    { name: "docs", description: "Generates pages" },
    "create-release-note",
    { name: "usage", description: "Generate a report of the rate limits" },
  ];
  expect(ranked(entries, "rate")).toEqual(["usage", "create-release-note", "docs"]);
});

test("several words must all match, in any order, and not as scattered letters", () => {
  const entries = [{ name: "audit", description: "Review the code" }, "review", "code-review", "cool-idea-review"];
  expect(ranked(entries, "review code")).toEqual(["code-review", "audit"]);
  expect(ranked(entries, "code  review ")).toEqual(["code-review", "audit"]);
});

test("a match is shown where it counted", () => {
  const command = toCommand({ name: "commit", description: "Separate, then rate" });
  expect(matchIn(command, "rate mit")).toEqual({ inName: [[3, 6]], inDescription: [[15, 19]] });
  expect(matchIn(command, "cot").inName).toEqual([
    [0, 2],
    [5, 6],
  ]);
  expect(matchIn({ ...command, aliases: ["CI"] }, "ci")).toEqual({ inName: [], inDescription: [], alias: "CI" });
  expect(matchIn(command, "comm omm").inName).toEqual([[0, 4]]);
});
