// What one JSON config adds: commands, and folders of skills.
import { dirname } from "node:path";
import { homeOf } from "../../files/launch.ts";
import { expandPath } from "../../files/paths.ts";
import { readText } from "../../files/read.ts";
import { asFields, asString, asStrings, type Fields, isFields } from "../../files/values.ts";
import { parseJsonc } from "../../system/parsers.ts";
import type { FoundEntry, Startup } from "../startup.ts";
import { fieldFault } from "./commands.ts";
import type { ConfigFile, Place } from "./places.ts";
import { fill, hasReference, missingFileLine, type Referrer, templateOf, withVariables } from "./references.ts";
import { wrongConfigField } from "./schemas.ts";
import type { SkillRoot } from "./skills.ts";

export interface Config {
  commands: FoundEntry[];
  /** Replaces the list of any earlier config. */
  skillPaths?: SkillRoot[];
}

type Source = Referrer & Place;

const EMPTY: Config = { commands: [] };

export function readConfig(startup: Startup, file: ConfigFile): Config {
  const text = readText(startup.scan, file.path);
  return (text && parseConfig(startup, text, { ...file, base: dirname(file.path) })) || EMPTY;
}

export function readInlineConfig(startup: Startup): Config {
  const { env, cwd } = startup.launch;
  const text = env.OPENCODE_CONFIG_CONTENT;
  return (text && parseConfig(startup, text, { path: "OPENCODE_CONFIG_CONTENT", scope: "user", base: cwd })) || EMPTY;
}

function parseConfig(startup: Startup, written: string, source: Source): Config | undefined {
  const text = withVariables(startup, written, source);
  const line = missingFileLine(startup, text, source);
  if (line) startup.fail(source.path, "it refers to a file that is missing", line);
  const { value, fault } = parseJsonc(text);
  if (!isFields(value)) return startup.fail(source.path, fault?.message ?? "it does not hold an object", fault?.line);
  if ("permissions" in value) startup.fail(source.path, "this OpenCode knows permission, not permissions");
  // A reference may stand for a value that is not known here.
  const wrong = hasReference(written) ? undefined : wrongConfigField(value);
  if (wrong) startup.fail(source.path, `${wrong} is not valid`);
  return { commands: commandsIn(startup, value, source), skillPaths: skillPathsIn(startup, value.skills, source) };
}

/** `commands` is the spelling of a later format, where a faulty entry costs only itself. */
function commandsIn(startup: Startup, config: Fields, source: Source): FoundEntry[] {
  const { path, scope } = source;
  const definitions = new Map<string, Fields>();
  for (const [name, definition] of Object.entries(asFields(config.commands))) {
    const fault = laterFormatFault(asFields(definition));
    if (fault) startup.scan.skip(path, "broken", `commands.${name}: ${fault}`);
    else definitions.set(name, asFields(definition));
  }
  if (config.command !== undefined && !isFields(config.command)) startup.fail(path, "command is not an object");
  for (const [name, definition] of Object.entries(asFields(config.command))) {
    const fault = definitionFault(asFields(definition));
    if (fault) startup.fail(path, `command.${name}: ${fault}`);
    else definitions.set(name, asFields(definition));
  }

  return [...definitions].slice(0, startup.scan.takeEntries(path, definitions.size)).flatMap(([key, definition]) => {
    const name = fillCompletely(startup, key, source);
    const written = asString(definition.description);
    const description = written && fill(startup, written, source);
    if (name === undefined) return [];
    const template = templateOf(startup, asString(definition.template) ?? "", source);
    return [{ name, description, source: "command", scope, path, ...template }];
  });
}

function definitionFault(definition: Fields): string | undefined {
  return typeof definition.template === "string" ? fieldFault(definition)?.message : "it has no template";
}

/** There a variant is part of the model, which is `provider/model#variant` or an object. */
function laterFormatFault({ model, variant: _, ...rest }: Fields): string | undefined {
  const text = isFields(model) ? `${asString(model.providerID) ?? ""}/${asString(model.model) ?? ""}` : model;
  const isModel = text === undefined || /^[^/#]+\/[^#]+(#[^#]+)?$/.test(asString(text) ?? "");
  return isModel ? definitionFault(rest) : "model is not provider/model";
}

function skillPathsIn(startup: Startup, skills: unknown, source: Source): SkillRoot[] | undefined {
  if (skills === undefined) return undefined;
  const list = isFields(skills) ? skills.paths : skills;
  if (list === undefined) return undefined;
  if (!Array.isArray(list) || asStrings(list).length < list.length) {
    return startup.fail(source.path, "skills is not a list of paths");
  }
  const { launch, scan } = startup;
  return [...new Set(asStrings(list))].slice(0, scan.takeEntries(source.path, list.length)).flatMap((written) => {
    const path = /^https?:\/\//i.test(written)
      ? scan.skip(source.path, "ignored", "skills at a URL are not on disk")
      : fillCompletely(startup, written, source);
    if (path === undefined) return [];
    return [{ path: expandPath(path, launch.cwd, homeOf(launch)), scope: source.scope, via: source.path }];
  });
}

/** A name or a path is of no use unless every reference in it is filled in. */
function fillCompletely(startup: Startup, written: string, source: Source): string | undefined {
  const text = fill(startup, written, source);
  if (!hasReference(text)) return text;
  return startup.scan.skip(source.path, "ignored", `${written} needs a value that slashwire does not read`);
}
