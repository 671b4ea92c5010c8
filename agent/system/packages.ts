// Packages that are too large to install on every machine, and are fetched when first needed.
import { execFile, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import * as z from "zod/mini";
import manifest from "../../package.json" with { type: "json" };
import { messageOf } from "../../shared/errors.ts";
import { commandLinePath } from "./installation.ts";
import { readJsonFile, statePath, writeJsonFile } from "./state.ts";
import { UserError } from "./user-error.ts";

/** One of package.json's devDependencies, which must be pinned to an exact version there. */
export type PackageName = keyof typeof manifest.devDependencies;

const FETCH_DEADLINE_MS = 30 * 60_000;
/** By default npm takes over a minute to say that it is offline. */
const QUICK_RETRIES = ["--fetch-retry-mintimeout=500", "--fetch-retry-maxtimeout=2000"];
/** How long after a background fetch began, or failed, the next may begin. */
const RETRY_MS = 5 * 60_000;
const Attempt = z.object({ time: z.number(), reason: z.string() });

/** The folder of a package at its pinned version. Unless it is installed, npm fetches it into the state folder, once. */
export async function packageFolder(name: PackageName, stop?: AbortSignal): Promise<string> {
  const version = manifest.devDependencies[name];
  const project = statePath("packages", name, version);
  const fetched = join(project, "node_modules", name);
  const found = findPackage(name);
  if (found) return found;

  console.error(`Fetching ${name} ${version} with npm into ${project}. This happens once.`);
  mkdirSync(dirname(project), { recursive: true, mode: 0o700 });
  // Only a whole copy gets the final name, so an interrupted or simultaneous fetch breaks nothing.
  const partial = mkdtempSync(`${project}.partial-`);
  try {
    await install(name, version, partial, stop);
    await removeOld(dirname(project));
    renameSync(partial, project);
  } catch (error) {
    if (versionAt(fetched) !== version) throw error;
  } finally {
    await remove(partial);
  }
  return fetched;
}

/**
 * For a request, which cannot wait: the folder, or why it is not there yet. It is fetched by a process of its own,
 * which outlives a thread or a short command. A file tells every other caller that this has been tried.
 */
export function packageIfReady(name: PackageName): { folder: string } | { reason: string } {
  const folder = findPackage(name);
  if (folder) return { folder };
  const attempt = readJsonFile(attemptPath(name), Attempt);
  if (attempt && Math.abs(Date.now() - attempt.time) < RETRY_MS) return attempt;

  const reason = `slashwire is fetching ${name} with npm. Try again in a moment.`;
  noteAttempt(name, reason);
  spawn(process.execPath, [commandLinePath(), "fetch-package", name], { detached: true, stdio: "ignore" })
    .on("error", () => {})
    .unref();
  return { reason };
}

/** What that process runs. */
export async function fetchPackage(name: string): Promise<void> {
  if (!isPackageName(name)) throw new UserError(`slashwire has no use for ${name}.`);
  await packageFolder(name).catch((error) => noteAttempt(name, messageOf(error).split("\n")[0] ?? ""));
}

const isPackageName = (name: string): name is PackageName => Object.hasOwn(manifest.devDependencies, name);
const attemptPath = (name: PackageName): string => statePath("packages", name, "attempt.json");

function noteAttempt(name: PackageName, reason: string): void {
  writeJsonFile(attemptPath(name), { time: Date.now(), reason });
}

function findPackage(name: PackageName): string | undefined {
  const version = manifest.devDependencies[name];
  const installed = createRequire(import.meta.url).resolve.paths(name) ?? [];
  return [...installed, statePath("packages", name, version, "node_modules")]
    .map((folder) => join(folder, name))
    .find((folder) => versionAt(folder) === version);
}

function versionAt(folder: string): string | undefined {
  return readJsonFile(join(folder, "package.json"), z.object({ version: z.optional(z.string()) }))?.version;
}

function install(name: string, version: string, folder: string, signal?: AbortSignal): Promise<void> {
  // npm passes over a platform's binary that it fails to download. The allowed install scripts notice that.
  const project = { dependencies: { [name]: version }, allowScripts: manifest.allowScripts };
  writeFileSync(join(folder, "package.json"), JSON.stringify(project));
  const args = ["install", "--prefix", folder, "--global=false", "--include=optional", "--no-audit", "--no-fund"];
  // A service's PATH may lack npm, which usually sits beside Node.
  const env = { ...process.env, PATH: [dirname(process.execPath), process.env.PATH].filter(Boolean).join(delimiter) };
  const options = { cwd: folder, env, signal, timeout: FETCH_DEADLINE_MS, killSignal: "SIGKILL" } as const;

  return new Promise((resolve, reject) => {
    execFile(
      "npm",
      [...args, "--loglevel=error", "--engine-strict=false", ...QUICK_RETRIES],
      options,
      (error, _, stderr) => {
        if (error) reject(new UserError(`Could not fetch ${name} ${version}. ${explain(error.code, stderr)}`));
        else resolve();
      },
    );
  });
}

function explain(code: unknown, stderr: string): string {
  if (code === "ENOENT") return "That needs npm, which is neither beside Node nor on the PATH.";
  if (typeof code !== "number") return "npm was stopped before it had finished.";
  const advice = /\b(ENOTFOUND|EAI_AGAIN|ECONN[A-Z]+|E(NET|HOST)UNREACH|E[A-Z]*TIME?D?OUT|ENOTCACHED)\b/.test(stderr)
    ? "npm cannot reach its registry. Go online, or check npm's proxy and registry settings, and try again."
    : "Fix what npm reports, and try again.";
  return [advice, ...stderr.trim().split("\n").slice(0, 8)].join("\n");
}

/** Earlier versions, and what a killed fetch left. Anything newer may be a fetch in progress. */
async function removeOld(folder: string): Promise<void> {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const modified = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - modified > 2 * FETCH_DEADLINE_MS) await remove(path);
  }
}

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 });
}
