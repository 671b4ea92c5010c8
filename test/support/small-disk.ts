// A real file system that a test can fill or make read-only. It is mounted in a namespace of its own, so it needs no root
// and cannot outlive the test.
import { spawn, spawnSync } from "node:child_process";
import { rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { tempFolder } from "./files.ts";

const UNSHARE = ["--map-root-user", "--mount"];
const BYTES = 256 * 1024;

export const canMount = spawnSync("unshare", [...UNSHARE, "mount", "-t", "tmpfs", "tmpfs", "/tmp"]).status === 0;
if (!canMount) console.warn("SKIPPING the tests of full and read-only disks: `unshare` cannot mount a tmpfs here.");

/** `fill` and `makeReadOnly` resolve to their undoing. */
export async function smallDisk(onEnd) {
  const mountPoint = tempFolder(onEnd);
  const shell = spawn("unshare", [...UNSHARE, "sh"], { stdio: ["pipe", "pipe", "inherit"] });
  onEnd(() => void shell.stdin.end());
  const statuses = createInterface(shell.stdout)[Symbol.asyncIterator]();
  async function mount(args) {
    shell.stdin.write(`mount ${args} '${mountPoint}'; echo $?\n`);
    if ((await statuses.next()).value !== "0") throw new Error(`mount ${args} failed`);
  }

  await mount(`-t tmpfs -o size=${BYTES} tmpfs`);
  const path = `/proc/${shell.pid}/root${mountPoint}`;
  return {
    path,
    async fill(spareBytes = 0) {
      try {
        writeFileSync(join(path, "filler"), Buffer.alloc(2 * BYTES));
      } catch (error) {
        if (error.code !== "ENOSPC") throw error;
      }
      truncateSync(join(path, "filler"), statSync(join(path, "filler")).size - spareBytes);
      return async () => rmSync(join(path, "filler"));
    },
    async makeReadOnly() {
      await mount("-o remount,bind,ro");
      return () => mount("-o remount,bind,rw");
    },
  };
}
