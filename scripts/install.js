// Installs the locked packages when they are missing or older than the lockfile.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";

/** @param {string} path */
const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modifiedAt("node_modules/.package-lock.json") < modifiedAt("package-lock.json")) {
  // Progress goes to stderr, so that `npm start -- --json` prints only its own line.
  // Within a global install, npm passes that setting on to this one.
  execFileSync("npm", ["ci", "--include=dev", "--global=false", "--prefix", ".", "--loglevel=error"], {
    stdio: ["ignore", 2, 2],
  });
}
