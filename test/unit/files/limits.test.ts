import { linkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { toListing } from "../../../agent/commands/formats.ts";
import { listNative } from "../../../agent/commands/native.ts";
import { materialise } from "../../support/cases.ts";
import { tempFolder, writeFiles } from "../../support/files.ts";
import { namesIn, SHELVES, setClock, stock } from "./shelves.ts";

const crowd = tempFolder((remove) => afterAll(remove, 120_000));
beforeAll(() => {
  writeFileSync(join(crowd, "0"), "");
  for (let index = 1; index <= 20_000; index++) linkSync(join(crowd, "0"), join(crowd, `${index}`));
}, 120_000);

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

  test("a search stops after 20,000 entries, and says so", () => {
    const launch = materialise(tempFolder(onTestFinished), { files: { [folder]: { symlink: crowd } } });
    setClock(() => 0);
    expectCut(kind, launch, "the search stopped after 20000 files and folders");
  });
});

describe.each(SHELVES.filter(({ isDeep }) => isDeep))("$kind, below $folder", (shelf) => {
  const { kind, folder, file, text } = shelf;
  /** The file `name`, so many folders down. */
  const buried = (levels, name) => {
    const own = file(name).split("/").length - 1;
    return { [`${folder}/${"d/".repeat(levels - own)}${file(name)}`]: text(name) };
  };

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
