// A FUSE mount whose server never answers, so that every system call below it really blocks.
import { spawnSync } from "node:child_process";
import { accessSync, closeSync, constants, mkdirSync, openSync } from "node:fs";

export const canStallMounts = (() => {
  try {
    accessSync("/dev/fuse", constants.W_OK);
    if (process.getuid() === 0) return true;
  } catch {}
  console.warn("SKIPPED: the tests of stalled mounts need root and /dev/fuse.");
  return false;
})();

/** Returns the function that ends the stall: blocked calls fail, and the folder is as it was. */
export function stallMount(folder, onEnd) {
  mkdirSync(folder, { recursive: true });
  let device = openSync("/dev/fuse", "r+");
  const options = "fd=3,rootmode=40000,user_id=0,group_id=0";
  const mount = ["--internal-only", "--no-canonicalize", "--no-mtab", "-t", "fuse", "-o", options, "stalled", folder];
  const { status, stderr } = spawnSync("mount", mount, { stdio: ["ignore", "ignore", "pipe", device] });
  if (status !== 0) throw new Error(`mount failed: ${stderr}`);
  function end() {
    if (device === undefined) return;
    closeSync(device);
    device = undefined;
    spawnSync("umount", ["--lazy", "--no-canonicalize", folder]);
  }
  onEnd(end);
  return end;
}
