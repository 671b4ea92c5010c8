import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Scheduler } from "../../../agent/system/disk-threads.ts";
import { tempFolder } from "../../support/files.ts";
import { canStallMounts, stallMount } from "../../support/stalled-mount.ts";

test.runIf(canStallMounts)("with every thread blocked a read fails, and works once one is free", async () => {
  const root = tempFolder(onTestFinished);
  const end = stallMount(join(root, "mount"), onTestFinished);
  const scheduler = new Scheduler(1);
  const realPath = (path, patienceMs) => scheduler.run({ queue: path, patienceMs }, { name: "realPath", args: [path] });

  const blocked = realPath(join(root, "mount/folder"), 60_000);
  await expect(realPath(root, 200)).rejects.toThrow(`Reading ${root}/mount/folder takes too long`);
  end();
  await blocked;
  expect(await realPath(root)).toBe(root);
});
