// A config's `{env:NAME}` and `{file:path}`. A listing leaves the machine, so unlike OpenCode this puts into it no secret
// and no file from outside a project.

import { basename, relative } from "node:path";
import { exists, realPath } from "../../files/disk.ts";
import { homeOf } from "../../files/launch.ts";
import { expandPath, isWithin } from "../../files/paths.ts";
import { readText, readUntil } from "../../files/read.ts";
import { Scan } from "../../files/scan.ts";
import { lineAt } from "../../system/parsers.ts";
import type { Entry } from "../entry.ts";
import type { Startup } from "../startup.ts";
import { UNKNOWN_TEMPLATE } from "../substitution.ts";
import { variables } from "./places.ts";

const VARIABLE = /\{env:([^{}\n]+)\}/g;
const FILE = /\{file:([^{}\n]+)\}/g;
/** A path may hold a variable whose value is not known here. */
const FILE_OR_UNKNOWN_FILE = new RegExp(`${FILE.source}|\\{file:(?=[^{}\\n]*\\{env:)`, "g");
const MAX_TEMPLATE_BYTES = 256 * 1024;
const STRING_OR_BARE_REFERENCE = /("(?:[^"\\\n]|\\.)*"?)|\{(?:env|file):[^{}\n]+\}/g;
const SECRET_NAME = /KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH(?!OR)|_CONTENT$/i;

export interface Referrer {
  /** The config, for messages. */
  path: string;
  /** Where its relative paths start. */
  base: string;
  /** The folder that it may show files from, if it is untrusted. */
  project?: string;
}

/** Makes a config's text ready to parse. Variables go in as they are, so they can hold numbers or paths. */
export function withVariables({ launch, scan }: Startup, text: string, { path }: Referrer): string {
  if (!/\{(?:env|file):/.test(text)) return text;
  const filled = text.replace(VARIABLE, (reference, name: string) => {
    const value = launch.env[name];
    return typeof value === "string" && !SECRET_NAME.test(name) && scan.takeEntries(path, 1) ? value : reference;
  });
  // What is left outside a string may well be a number to OpenCode, and must not read as bad JSON.
  return filled.replace(STRING_OR_BARE_REFERENCE, (_, string?: string) => string ?? "null");
}

/** The line of the first reference to a file that is not there. Lines that start with `//` are passed over. */
export function missingFileLine(startup: Startup, text: string, referrer: Referrer): number | undefined {
  const live = text.replace(/^[ \t]*\/\/.*/gm, "");
  for (const { 1: target = "", index } of live.matchAll(FILE)) {
    if (!mayFollow(startup, referrer)) break;
    if (!exists(pathOf(startup, target, referrer))) return lineAt(live, index);
  }
  return undefined;
}

/** Fills in one parsed string. A reference that is unknown or withheld stays as it was written. */
export function fill(startup: Startup, text: string, referrer: Referrer): string {
  const { launch, scan } = startup;
  // Of a running agent's environment only `variables` are kept, so another's absence says nothing.
  const isUnset = (name: string): boolean =>
    launch.env[name] === undefined && (launch.startedAt === undefined || variables.includes(name));
  return text
    .replace(VARIABLE, (reference, name: string) => (isUnset(name) ? "" : reference))
    .replace(FILE, (reference, target: string) => {
      const path = mayFollow(startup, referrer) ? realPath(pathOf(startup, target, referrer)) : undefined;
      // The head of a file is more than a description can show.
      return (path && mayShow(path, referrer) ? readUntil(scan, path, (head) => head.trim()) : undefined) ?? reference;
    });
}

/** A command's template with every file filled in. It is for the shell guard, and is in no listing. */
export function templateOf(
  startup: Startup,
  written: string,
  referrer: Referrer,
): Pick<Entry, "template" | "includes"> {
  const includes: string[] = [];
  let room = MAX_TEMPLATE_BYTES;
  const template = written.replace(FILE_OR_UNKNOWN_FILE, (_, target?: string) => {
    if (target === undefined || !mayFollow(startup, referrer)) return UNKNOWN_TEMPLATE;
    const path = pathOf(startup, target, referrer);
    includes.push(path);
    // Its own scan, so that a fault in a file that may not be shown is not reported either.
    const text = readText(new Scan(), path, room);
    room -= text?.length ?? 0;
    return text?.trim() ?? UNKNOWN_TEMPLATE;
  });
  return includes.length > 0 ? { template, includes } : { template };
}

export function hasReference(text: string): boolean {
  return /\{(?:env|file):.*\}/.test(text);
}

function mayFollow({ scan }: Startup, { path }: Referrer): boolean {
  return scan.hasTimeFor(path) && scan.takeEntries(path, 1) > 0;
}

function pathOf({ launch }: Startup, target: string, { base }: Referrer): string {
  return expandPath(target, base, homeOf(launch));
}

/** Hidden files, such as `.env` and `.git/config`, are where a project keeps what is not in the repository. */
function mayShow(path: string, { project }: Referrer): boolean {
  if (project === undefined) return !basename(path).startsWith(".");
  const isHidden = (name: string): boolean => name.startsWith(".") && name !== ".opencode";
  return isWithin(path, project) && !relative(project, path).split("/").some(isHidden);
}
