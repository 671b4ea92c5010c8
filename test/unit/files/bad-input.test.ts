// One bad file costs that file alone. A file that took too long would use up the time budget, and so mark a cut.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { Scan } from "../../../agent/files/scan.ts";
import { findKind } from "../../../agent/kinds/registry.ts";
import { writeFiles } from "../../support/files.ts";
import { listNative, toListing } from "../../support/listing.ts";
import { namesIn, SHELVES, setClock, stock } from "./shelves.ts";

const fenced = (yaml) => `---\n${yaml}\n---\nDo it.\n`;
const laughs = Array.from({ length: 30 }, (_, level) => `k${level + 1}: &k${level + 1} [${`*k${level},`.repeat(9)}]`);
const bomb = (field) => fenced(`k0: &k0 lol\n${laughs.join("\n")}\nname: odd\n${field}: *k30`);

const CONTENTS = {
  "broken frontmatter": fenced('name: odd\ndescription: "never closed\n  - [}'),
  "no content": "",
  "binary content": { base64: Buffer.from(Array.from({ length: 9000 }, (_, at) => at * 37)).toString("base64") },
  "an alias bomb as its description": bomb("description"),
  "an alias bomb as its hint": bomb("description: Odd\nargument-hint"),
  "an alias bomb as a key": fenced(`k0: &k0 lol\n${laughs.join("\n")}\n? *k30\n: x`),
  "an alias that holds itself": fenced("name: &a [*a]\ndescription: Odd\nargument-hint: &b [*b, *b]"),
  "deep nesting": fenced(`description: ${"[".repeat(20_000)}`),
  "deep nesting in TOML": `prompt = ${"[".repeat(20_000)}`,
  "nearly a megabyte of frontmatter": fenced("key: [a, {b]\n".repeat(70_000)),
  "frontmatter that never closes": `---\n${"key: value\n".repeat(80_000)}`,
  "one endless line of spaces": fenced(`name: odd\ndescription: a${" ".repeat(60_000)}b: [`),
  "nothing but line breaks": `---${"\n".repeat(900_000)}`,
};

const makePipe = (path) => {
  rmSync(path);
  execFileSync("mkfifo", [path]);
};

/** Permissions do not bind root. */
function asOrdinaryUser(act) {
  if (process.getuid() !== 0) return act();
  process.seteuid(65534);
  try {
    return act();
  } finally {
    process.seteuid(0);
  }
}

beforeEach(() => setClock(() => process.cpuUsage().user / 1000));

describe.each(SHELVES)("$kind, in $folder", (shelf) => {
  const { kind } = shelf;

  function expectOnlyOddLost({ entries, skipped, cut }, path, reason) {
    expect({ names: namesIn(entries), cut }).toEqual({ names: ["first", "sound"], cut: false });
    expect(skipped).toContainEqual(expect.objectContaining({ path, ...reason }));
  }

  /** Lists the shelf, and changes a file between the moment that it is found and the moment that it is opened. */
  function listWhile(change) {
    const { launch, path } = stock(shelf);
    const scan = new Scan();
    scan.hasTimeFor = (next) => next !== path || change(path) === undefined;
    return namesIn(findKind(kind).discover(launch, scan));
  }

  test("lists three sound files", () => {
    expect(namesIn(listNative(kind, stock(shelf).launch).entries)).toEqual(["first", "odd", "sound"]);
  });

  test.each(Object.keys(CONTENTS))("a file with %s leaves the others listed, and the reply small", (content) => {
    const { launch, path } = stock(shelf, CONTENTS[content]);
    const found = listNative(kind, launch);
    const others = found.entries.filter((entry) => entry.path !== path);
    expect({ names: namesIn(others), cut: found.cut }).toEqual({ names: ["first", "sound"], cut: false });
    expect(JSON.stringify(toListing("here", kind, found, 500)).length).toBeLessThan(20_000);
    // Some agents still offer a file whose frontmatter is lost. If not, there is a reason to show.
    expect([...found.entries, ...found.skipped].map((item) => item.path)).toContain(path);
  });

  test("a file of 4 GB is not read to its end", () => {
    const { launch, path } = stock(shelf, "---\n");
    truncateSync(path, 2 ** 32);
    expectOnlyOddLost(listNative(kind, launch), path, { detail: expect.stringMatching(/over \d+ bytes/) });
  });

  test("an unreadable file is reported", () => {
    const { root, launch, path } = stock(shelf);
    // This first listing loads the parsers, from a folder that another user may have no way into.
    listNative(kind, launch);
    execFileSync("chmod", ["-R", "a+rX", root]);
    chmodSync(path, 0);
    const found = asOrdinaryUser(() => listNative(kind, launch));
    expectOnlyOddLost(found, path, { reason: "broken", detail: "it cannot be read (EACCES)" });
  });

  test("a FIFO is not opened", () => {
    const { launch, path } = stock(shelf);
    makePipe(path);
    expectOnlyOddLost(listNative(kind, launch), path, { reason: "broken", detail: "it is not a regular file" });
  });

  test("a file that vanishes once it is found is left out", () => {
    expect(listWhile((path) => rmSync(path, { force: true }))).toEqual(["first", "sound"]);
  });

  test("a file that turns into a FIFO once it is found does not block", () => {
    expect(listWhile(makePipe)).toEqual(["first", "sound"]);
  });

  test("links to themselves, and to the folder that they are in, add nothing", () => {
    const { root, launch, path } = stock(shelf);
    rmSync(path);
    symlinkSync(path, path);
    writeFiles(join(root, shelf.folder), { again: { symlink: "." }, "more/again": { symlink: ".." } });
    expectOnlyOddLost(listNative(kind, launch), path, { reason: "broken", detail: "it is a link that leads nowhere" });
  });

  test.each(["js", "javascript", " js", "JS"])("---%s frontmatter is never evaluated", (language) => {
    const code = "{ name: 'odd', description: (require('fs').writeFileSync('{root}/ran', ''), globalThis.ran = 1) }";
    for (const text of [`---${language}\n${code}\n---\n`, `---\n---${language}\n${code}\n---\n`]) {
      const { root, launch } = stock(shelf, text);
      expect(namesIn(listNative(kind, launch).entries)).toEqual(expect.arrayContaining(["first", "sound"]));
      expect([existsSync(join(root, "ran")), globalThis.ran]).toEqual([false, undefined]);
    }
  });
});
