import { linkSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { materialise } from "../../support/cases.ts";
import { tempFolder, writeFiles } from "../../support/files.ts";
import { listNative, toListing } from "../../support/listing.ts";
import { namesIn, SHELVES, setClock, stock } from "./shelves.ts";

const disk = vi.hoisted(() => ({ calls: 0 }));
vi.mock("../../../agent/system/disk-threads.ts", async (original) => ({
  ...(await original()),
  noteReading: () => disk.calls++,
}));

/** Time passes in system calls alone. */
const slowDisk = (msPerCall) => setClock(() => disk.calls * msPerCall);

/** `flat` holds 21,000 files, and `nested` 27,000 folders. */
const bulk = tempFolder((remove) => afterAll(remove, 120_000));
beforeAll(() => {
  writeFiles(bulk, { "flat/0": "" });
  for (let index = 1; index < 21_000; index++) linkSync(join(bulk, "flat/0"), join(bulk, `flat/${index}`));
  // Thirty links to the level below, three times over, are far cheaper to make than the folders themselves.
  for (const [level, below] of Object.entries({ nested: "middle", middle: "lower", lower: "empty" })) {
    for (let index = 0; index < 30; index++) writeFiles(bulk, { [`${level}/${index}`]: { symlink: `../${below}` } });
  }
  mkdirSync(join(bulk, "empty"));
}, 120_000);

const USED_UP = "its folder has used up its share of the search";

function expectCut(kind, launch, detail) {
  const found = listNative(kind, launch);
  const listing = toListing("here", kind, found, 500);
  expect(listing).toMatchObject({ truncated: true, total: listing.commands.length });
  expect(listing.commands).toContainEqual(expect.objectContaining({ source: "builtin" }));
  expect(found.skipped).toContainEqual(expect.objectContaining({ detail }));
  return namesIn(found.entries);
}

describe.each(SHELVES)("$kind, in $folder", (shelf) => {
  const { kind, folder } = shelf;

  test("a search that runs out of time says so", () => {
    const { launch } = stock(shelf);
    let now = 0;
    setClock(() => (now += 1_600));
    expect(expectCut(kind, launch, "the search ran out of time")).not.toContain("sound");
  });

  // Codex has a limit of its own on the files under one root.
  const bulkShapes = kind === "codex" ? ["nested"] : ["flat", "nested"];

  test.each(bulkShapes)("%s bulk hides nothing before it, after it or in another source", (shape) => {
    const { root, launch } = stock(shelf);
    const others = SHELVES.filter((other) => other.kind === kind && other !== shelf);
    for (const other of others) writeFiles(root, { [`${other.folder}/${other.file("other")}`]: other.text("other") });
    writeFiles(join(root, folder), { bulk: { symlink: join(bulk, shape) }, "odd/lib": { symlink: join(bulk, shape) } });
    setClock(() => 0);
    const names = ["first", "odd", ...others.map(() => "other"), "sound"];
    expect(namesIn(listNative(kind, launch).entries)).toEqual(names);
  });

  test.skipIf(kind === "codex")("21,000 other files in the folder itself hide nothing", () => {
    const launch = materialise(tempFolder(onTestFinished), { files: { [folder]: { symlink: join(bulk, "flat") } } });
    writeFiles(join(bulk, "flat"), { [shelf.file("sound")]: shelf.text("sound") });
    onTestFinished(() => rmSync(join(bulk, "flat", shelf.file("sound").split("/")[0]), { recursive: true }));
    setClock(() => 0);
    const { entries, cut } = listNative(kind, { ...launch, startedAt: Date.now() + 3_600_000 });
    expect({ names: namesIn(entries), cut }).toEqual({ names: ["sound"], cut: false });
  });
});

test("Codex itself gives up on a root after 20,000 entries, and on that root alone", () => {
  const shelf = SHELVES.find(({ kind }) => kind === "codex");
  const { root, launch } = stock(shelf);
  writeFiles(root, {
    [`${shelf.folder}/packages`]: { symlink: join(bulk, "flat") },
    "home/.agents/skills/other/SKILL.md": shelf.text("other"),
  });
  setClock(() => 0);
  const { entries, skipped, cut } = listNative("codex", launch);
  expect({ names: namesIn(entries), cut }).toEqual({ names: ["first", "odd", "other"], cut: false });
  expect(skipped).toContainEqual(expect.objectContaining({ detail: expect.stringContaining("Codex stops here") }));
});

describe.each(SHELVES.filter(({ isDeep }) => isDeep))("$kind, below $folder", (shelf) => {
  const { kind, folder, file, text } = shelf;
  /** The file `name`, so many folders down. */
  const buried = (levels, name) => {
    const own = file(name).split("/").length - 1;
    return { [`${folder}/${"d/".repeat(levels - own)}${file(name)}`]: text(name) };
  };

  test("on a slow disk, bulk uses up its own time alone, and the search says so", () => {
    const { root, launch } = stock(shelf);
    writeFiles(join(root, folder), { bulk: { symlink: join(bulk, "nested") } });
    slowDisk(2);
    expect(expectCut(kind, launch, USED_UP)).toEqual(["first", "odd", "sound"]);
  });

  test("files that are slow to read do not hide those of another folder", () => {
    const { root, launch } = stock(shelf);
    for (const name of ["bulk", "zoo"]) {
      const files = Array.from({ length: 150 }, (_, index) => [`${name}/${file(`x${index}`)}`, text(`x${index}`)]);
      writeFiles(join(root, folder), Object.fromEntries(files));
    }
    slowDisk(10);
    expect(expectCut(kind, launch, USED_UP)).toEqual(expect.arrayContaining(["first", "odd", "sound"]));
  });

  test("16 levels are searched, and a 17th marks a cut", () => {
    const { root, launch } = stock(shelf);
    setClock(() => 0);
    writeFiles(root, buried(16, "deep"));
    const whole = listNative(kind, launch);
    expect(whole.cut).toBe(false);
    expect(namesIn(whole.entries)).toContainEqual(expect.stringMatching(/deep$/));

    writeFiles(root, buried(17, "lost"));
    expect(expectCut(kind, launch, "it is more than 16 folders deep")).toEqual(namesIn(whole.entries));
  });
});
