import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { resolve } from "node:path";

/** Builds into a folder of this run's own, so that tests never disturb dist/ or each other. */
export default function build() {
  if (process.env.SLASHWIRE_TEST_BUILD) return () => {};
  mkdirSync(".cache", { recursive: true });
  const folder = mkdtempSync(resolve(".cache/build-"));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  process.once("exit", remove);
  execFileSync(process.execPath, ["scripts/build.js", folder], { stdio: "inherit" });
  process.env.SLASHWIRE_TEST_BUILD = folder;
  return remove;
}
