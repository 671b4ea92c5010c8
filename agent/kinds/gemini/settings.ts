// Gemini's layers of settings, of which the project's counts only if the others let it be trusted.
import { dirname, join, resolve } from "node:path";
import { realPath, stat } from "../../files/disk.ts";
import { hasFlag, homeOf, type Launch } from "../../files/launch.ts";
import { foldersUpTo, isWithin } from "../../files/paths.ts";
import { readText } from "../../files/read.ts";
import { asFields, asString, asStrings, type Fields, isFields, scalarText } from "../../files/values.ts";
import { itemAt } from "../../files/walk.ts";
import { jsonc } from "../../system/libraries.ts";
import { type Parsed, parseJson } from "../../system/parsers.ts";
import type { Environment } from "../../system/programs.ts";
import type { Startup } from "../startup.ts";

const SYSTEM_FOLDER = process.platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli";
const WRITABLE_BY_OTHERS = 0o022;
/** `$NAME`, `${NAME}` or `${NAME:-default}`. */
const VARIABLE = /\$(?:(\w+)|\{(\w+)(?::-([^}]{0,1024}))?\})/g;

interface Layer {
  path: string;
  /** Absent if the file is missing or does not count. */
  values?: Fields;
  /** For the variables in its strings. */
  env: Environment;
}

/** Settings by dotted key, from layers of which the later win. */
export class Settings {
  readonly #layers: Layer[];
  readonly usesFolderTrust: boolean;
  /** From a skill's name in lower case to the file that disables it. The layers' lists add up. */
  readonly disabledSkills: ReadonlyMap<string, string>;

  constructor(layers: Layer[]) {
    this.#layers = layers;
    this.usesFolderTrust = this.isOn("security.folderTrust.enabled", true);
    this.disabledSkills = new Map(
      layers.flatMap((layer) =>
        asStrings([valueIn(layer, "skills.disabled")].flat()).map((name) => [name.toLowerCase(), layer.path]),
      ),
    );
  }

  value(key: string): unknown {
    return valueIn(this.#deciding(key), key);
  }

  /** The key with the file that decides it, for messages. */
  cite(key: string): string {
    return `${key} in ${this.#deciding(key)?.path}`;
  }

  /** Gemini takes the string "false" for false. */
  isOn(key: string, byDefault: boolean): boolean {
    const value = this.value(key) ?? byDefault;
    return Boolean(value) && scalarText(value)?.toLowerCase() !== "false";
  }

  #deciding(key: string): Layer | undefined {
    return this.#layers.findLast((layer) => valueIn(layer, key) !== undefined);
  }
}

function valueIn(layer: Layer | undefined, key: string): unknown {
  const value = key.split(".").reduce<unknown>((parent, name) => asFields(parent)[name], layer?.values);
  const fill = (item: unknown): unknown => (layer && typeof item === "string" ? withVariables(item, layer.env) : item);
  return Array.isArray(value) ? value.map(fill) : fill(value);
}

/** A variable that is unset and has no default stays as it is written. */
function withVariables(text: string, env: Environment): string {
  return text.replace(VARIABLE, (written, bare?: string, braced?: string, byDefault?: string) => {
    const value = asString(env[bare ?? braced ?? ""]);
    return byDefault === undefined ? (value ?? written) : value || byDefault;
  });
}

/** The folder that holds the user's `.gemini`. */
export function geminiHomeOf(launch: Launch): string {
  return resolve(launch.cwd, launch.env.GEMINI_CLI_HOME || homeOf(launch));
}

export interface Workspace {
  settings: Settings;
  /** Why the working folder is not trusted. */
  whyUntrusted?: string;
}

export function readWorkspace(startup: Startup, home: string, project: string | undefined): Workspace {
  const { cwd, env, args } = startup.launch;
  const systemPath = resolve(cwd, env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_FOLDER, "settings.json"));
  const defaultsPath = env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(systemPath), "system-defaults.json");
  const layer = (path: string, read = readCriticalJson): Layer => ({ path, values: read(startup, path), env });
  const defaults = layer(resolve(cwd, defaultsPath), readSystemFile);
  const system = layer(systemPath, readSystemFile);
  const user = layer(join(home, ".gemini/settings.json"));
  const local = project ? [layer(join(project, ".gemini/settings.json"))] : [];

  // Settings are loaded before arguments are parsed, so --skip-trust comes too late for the project's.
  const why = trustCheck(startup, home);
  const isLocalRead = why(new Settings([defaults, user, system]).usesFolderTrust, false) === undefined;
  const settings = new Settings([defaults, user, ...(isLocalRead ? local : []), system]);
  return { settings, whyUntrusted: why(settings.usesFolderTrust, hasFlag(args, "--skip-trust", "--skip-trust=true")) };
}

function readSystemFile(startup: Startup, path: string): Fields | undefined {
  if (!itemAt(startup.scan, path)) return undefined;
  const onlyRootCanChange = (step: string): boolean => {
    const { uid, mode } = stat(step);
    return uid === 0 && (mode & WRITABLE_BY_OTHERS) === 0;
  };
  if ([...foldersUpTo(path), ...foldersUpTo(realPath(path))].every(onlyRootCanChange))
    return readCriticalJson(startup, path);
  return startup.scan.skip(path, "ignored", "someone other than root can change it");
}

const TRUST_LEVELS: readonly unknown[] = ["TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST"];

/** Gives the reason why the working folder is not trusted, or undefined if it is. */
type TrustCheck = (usesFolderTrust: boolean, skipsTrust: boolean) => string | undefined;

/** Gemini decides twice during its start, so this returns the decision as a function. The first rule to apply wins. */
function trustCheck(startup: Startup, home: string): TrustCheck {
  const { cwd, env } = startup.launch;
  const path = resolve(cwd, env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(home, ".gemini/trustedFolders.json"));
  let fromFile: { reason?: string } | undefined;
  return (usesFolderTrust, skipsTrust) => {
    if (env.GEMINI_RESTRICTED_MODE === "true") return "GEMINI_RESTRICTED_MODE is true";
    if (skipsTrust || env.GEMINI_CLI_TRUST_WORKSPACE === "true") return undefined;
    if (env.GEMINI_CLI_TRUST_WORKSPACE === "false") return "GEMINI_CLI_TRUST_WORKSPACE is false";
    if (!usesFolderTrust) return undefined;
    fromFile ??= { reason: isTrustedBy(startup, path) ? undefined : `${path} does not trust the working folder` };
    return fromFile.reason;
  };
}

/** A rule covers its subfolders, and of those that match, the one with the longest key decides. */
function isTrustedBy(startup: Startup, path: string): boolean {
  const cwd = realPath(startup.launch.cwd);
  const written = Object.entries(readCriticalJson(startup, path) ?? {});
  const rules = [...new Map(written.map(([key, level]) => [resolve(cwd, key), level]))];
  const unknown = written.find(([, level]) => !TRUST_LEVELS.includes(level));
  if (unknown) startup.fail(path, `the rule for ${unknown[0]} is none of ${TRUST_LEVELS.join(", ")}`);
  const [longest] = rules
    .filter(([key, level]) => isWithin(cwd, realPath(level === "TRUST_PARENT" ? dirname(key) : key)))
    .sort(([a], [b]) => b.length - a.length);
  return longest?.[1] === "TRUST_FOLDER" || longest?.[1] === "TRUST_PARENT";
}

/** None of Gemini's JSON files may have a BOM or a trailing comma. */
export function parseStrictJson(text: string): Parsed {
  return text.startsWith("\uFEFF") ? { fault: { message: "it starts with a BOM", line: 1 } } : parseJson(text);
}

/** A file that may hold comments, and that Gemini does not start without understanding. */
function readCriticalJson(startup: Startup, path: string): Fields | undefined {
  const text = readText(startup.scan, path);
  if (text === undefined) return undefined;
  const plain = parseStrictJson(text);
  const { value, fault } = plain.fault ? parseStrictJson(jsonc().stripComments(text, " ")) : plain;
  return isFields(value) ? value : startup.fail(path, fault?.message ?? "it does not hold an object", fault?.line);
}
