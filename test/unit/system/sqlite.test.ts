// The reader runs as the host runs it: built, on several threads, in another process than the writer.
import { execFile } from "node:child_process";
import { copyFileSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../support/files.ts";
import { productNode } from "../../support/slashwire.ts";

/** Each thread reads until it has seen the count grow twenty times, or once if it is told that nobody writes. */
const READER = `
import { readdirSync } from "node:fs";
import { isMainThread, Worker } from "node:worker_threads";
import { openDatabase } from "./agent/system/sqlite.ts";

async function read([path, wanted]) {
  for (let changes = 0, last = 0; changes < wanted; ) {
    const database = await openDatabase(path);
    const [{ count, sum }] = database.all("SELECT count(*) AS count, sum(n) AS sum FROM pairs");
    if (sum !== 0 || count < last) throw new Error("It saw half a transaction, or an old state.");
    if (count > last) changes++;
    last = count;
    let refusal;
    try { database.all("DELETE FROM pairs"); } catch (error) { refusal = error.message; }
    database.close();
    if (changes === +wanted) console.log(JSON.stringify({ count, refusal, files: readdirSync("/dev/fd").length }));
  }
}
if (isMainThread) for (let i = 0; i < 3; i++) new Worker(__filename, { argv: process.argv.slice(2) });
else read(process.argv.slice(2));`;

test.each([...new Set([productNode, process.execPath])])("%s reads a live log, and changes nothing", async (node) => {
  const folder = tempFolder(onTestFinished);
  const [program, path, copy] = ["reader.cjs", "live.db", "crashed.db"].map((name) => join(folder, name));
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  await build({
    stdin: { contents: READER, resolveDir: "." },
    outfile: program,
    bundle: true,
    platform: "node",
    define: { "import.meta.url": "__filename" },
  });
  async function read(...args) {
    const { stdout, stderr } = await promisify(execFile)(node, [program, ...args], { env: { HOME: folder } });
    expect(stderr).toBe("");
    return stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  // With no busy timeout, a write that a reader held up would throw.
  const writer = new DatabaseSync(path);
  onTestFinished(() => writer.close());
  writer.exec(
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA wal_autocheckpoint = 50; CREATE TABLE pairs (n)",
  );
  let count = 0;
  function write() {
    writer.exec("BEGIN; INSERT INTO pairs VALUES (1); INSERT INTO pairs VALUES (-1); COMMIT");
    count += 2;
  }
  write();
  let isReading = true;
  const live = read(path, "20").finally(() => (isReading = false));
  for (; isReading; await pause(1)) write();
  expect(await live).toMatchObject(Array(3).fill({ refusal: expect.stringContaining("readonly") }));
  for (const { files } of await live) expect(files).toBeLessThan(80);

  // What a crash leaves. A connection that could write would fold the log into the database as it closed.
  writer.exec("PRAGMA wal_autocheckpoint = 0");
  write();
  for (const suffix of ["", "-wal"]) copyFileSync(path + suffix, copy + suffix);
  const contents = () => Buffer.concat([readFileSync(copy), readFileSync(`${copy}-wal`)]);
  const before = contents();
  expect(await read(copy, "1")).toMatchObject(Array(3).fill({ count }));
  expect(contents().equals(before)).toBe(true);
});
