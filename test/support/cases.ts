// A case is a layout of files with the commands that the real agent offered there. See test/cases/README.md.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "./files.ts";
import { listNative } from "./listing.ts";

export const readCases = (kind) =>
  JSON.parse(readFileSync(new URL(`../cases/${kind}.json`, import.meta.url), "utf8")).cases;

const GIT_SETTINGS = ["user.name=test", "user.email=test@example.invalid", "protocol.file.allow=always"];

/** Writes a layout under `root`, and returns how the agent is started in it. */
export function materialise(root, { files = {}, git = [], cwd = "project", env = {}, args = [] }) {
  const fill = (text) => text.replaceAll("{root}", root);
  const HOME = join(root, "home");
  writeFiles(root, files);
  for (const [folder, ...words] of git) {
    mkdirSync(join(root, folder), { recursive: true });
    execFileSync("git", [...GIT_SETTINGS.flatMap((setting) => ["-c", setting]), ...words.map(fill)], {
      cwd: join(root, folder),
      env: { PATH: process.env.PATH, HOME, GIT_CONFIG_NOSYSTEM: "1" },
      stdio: "pipe",
    });
  }
  for (const folder of [HOME, join(root, cwd)]) mkdirSync(folder, { recursive: true });
  const variables = Object.entries(env).map(([name, value]) => [name, fill(value)]);
  return { cwd: join(root, cwd), args: args.map(fill), env: { HOME, ...Object.fromEntries(variables) } };
}

/** What slashwire finds on disk. */
export function discovered(kind, launch) {
  return listNative(kind.name, launch).entries.filter(({ source }) => source !== "builtin");
}

/** Both lists in a form for `toEqual`: sorted, white space folded, and with only the fields that `expected` reports. */
export function comparable(actual, expected) {
  const fold = (value) => (typeof value === "string" ? value.replace(/\s+/g, " ").trim() : value);
  const shape = (commands) =>
    commands
      .map((command) => {
        const fields = Object.keys(expected.find(({ name }) => name === command.name) ?? { name: "" });
        return Object.fromEntries(fields.map((field) => [field, fold(command[field] ?? "")]));
      })
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  return [shape(actual), shape(expected)];
}
