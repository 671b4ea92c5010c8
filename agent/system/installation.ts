import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";

/** The running command line, past npm's link to it. */
export function programPath(): string {
  return realpathSync(process.argv[1] ?? "");
}

/** The same from a disk thread, whose own program is beside it. */
export function commandLinePath(): string {
  return join(dirname(programPath()), "slashwire.cjs");
}

/** The Worker's bundle, which the build puts beside the command line. */
export function workerBundlePath(): string {
  return join(dirname(programPath()), "worker.js");
}

/** The git URL that this copy was built from, if the build could tell. */
export function installedFrom(): string | undefined {
  const file = join(dirname(programPath()), "origin.txt");
  return (existsSync(file) && readFileSync(file, "utf8")) || undefined;
}

/** What each disk thread runs. The tests run the source as it is. */
export function diskThreadPath(): string | URL {
  const here = import.meta.url;
  return here.endsWith(".ts") ? new URL("../disk-thread.ts", here) : join(dirname(programPath()), "disk-thread.cjs");
}
