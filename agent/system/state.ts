// The state folder, and the JSON files in it.
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod/mini";
import { messageOf } from "../../shared/errors.ts";
import { describeIssue } from "../../shared/validate.ts";
import { jsonc } from "./libraries.ts";
import { parseJson, parseJsonc, withoutBom } from "./parsers.ts";
import { UserError } from "./user-error.ts";

/** A path in the folder that holds this machine's configuration, tokens and records. */
export function statePath(...names: string[]): string {
  const { SLASHWIRE_HOME, XDG_CONFIG_HOME } = process.env;
  return resolve(SLASHWIRE_HOME || join(XDG_CONFIG_HOME || join(homedir(), ".config"), "slashwire"), ...names);
}

/** The `format` key of a stored file. */
export const formatVersion = <V extends number>(version: V): z.ZodMiniLiteral<V> =>
  z.literal(version, `expected ${version}; a higher number means that a newer slashwire wrote this file`);

/** The file's content, or undefined if there is no such file. */
export function readJsonFile<S extends z.ZodMiniType>(path: string, schema: S): z.infer<S> | undefined {
  if (!existsSync(path)) return undefined;
  const { value, fault } = parseJsonc(readText(path));
  if (fault) throw new UserError(`${path}: ${fault.message}${fault.line ? ` at line ${fault.line}` : ""}`);
  const result = z.safeParse(schema, value);
  if (!result.success) throw new UserError(`${path}: ${describeIssue(result.error)}`);
  return result.data;
}

export function writeJsonFile(path: string, value: unknown): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writePrivateFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

const TEMPORARY_MS = 60_000;

/** A private file with a name of its own, in `folder` of the state folder. Any that a killed process left there go. */
export function temporaryFile(folder: string, text: string): { path: string; exists(): boolean; remove(): void } {
  const path = statePath(folder, randomUUID());
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  for (const other of readdirSync(dirname(path)).map((name) => statePath(folder, name))) {
    const writtenAt = statSync(other, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - writtenAt > TEMPORARY_MS) rmSync(other, { force: true });
  }
  writePrivateFile(path, text);
  return { path, exists: () => existsSync(path), remove: () => rmSync(path, { force: true }) };
}

/** Writes `changes` over the file's `content`. If it has comments or trailing commas, all else stays as it was typed. */
export function editJsonFile<T extends object>(path: string, content: T, changes: Partial<T>): void {
  let text = existsSync(path) ? withoutBom(readText(path)) : "{}";
  if (!parseJson(text).fault) {
    writeJsonFile(path, { ...content, ...changes });
    return;
  }
  // A key added at the end would come between the last one and the comment on its line.
  const options = { formattingOptions: { insertSpaces: true, tabSize: 2 }, getInsertionIndex: () => 0 };
  for (const [key, value] of Object.entries(changes)) {
    const isSet = (): boolean =>
      JSON.stringify((parseJsonc(text).value as T)[key as keyof T]) === JSON.stringify(value);
    if (!isSet()) text = jsonc().applyEdits(text, jsonc().modify(text, [key], value, options));
    if (!isSet()) throw new UserError(`${path}: ${key} is there twice. Remove one.`);
  }
  writePrivateFile(path, text);
}

/** Atomic, and readable by its owner alone. */
export function writePrivateFile(path: string, text: string): void {
  // write-file-atomic overlooks a short write, and on a nearly full disk would put half a file in place. Node does not.
  const tmpfileCreated = (temporary: string): void => writeFileSync(temporary, text);
  try {
    writeFileAtomic.sync(path, text, { mode: 0o600, tmpfileCreated });
  } catch (error) {
    // A failed write does not say which file it was for.
    if (error instanceof Error) error.message = `Cannot write ${path}: ${error.message}`;
    throw error;
  }
}

function readText(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    throw new UserError(`${path}: ${messageOf(error)}`);
  }
}
