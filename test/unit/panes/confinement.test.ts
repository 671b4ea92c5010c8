import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { isConfined } from "../../../agent/system/processes/proc.ts";

async function started(...wrapper) {
  const [program, ...args] = [...wrapper, "sh", "-c", "echo; exec sleep 60"];
  const child = spawn(program, args);
  onTestFinished(() => void child.kill());
  await once(child.stdout, "data");
  return child.pid;
}

const canConfine = spawnSync("setpriv", ["--dump"], { encoding: "utf8" }).stdout?.includes("no_new_privs: 0");

test.runIf(canConfine)("a sandbox is seen although it has left no process of its own", async () => {
  expect(isConfined(await started())).toBe(false);
  expect(isConfined(await started("setpriv", "--no-new-privs"))).toBe(true);
});
