// Finds and reads skills. To Copilot CLI a command's file is a skill too, with slightly looser rules.
import { basename, dirname } from "node:path";
import { type Dialect, type Markdown, parseMarkdown, readMarkdown } from "../../files/frontmatter.ts";
import { readText } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { asString, type Fields } from "../../files/values.ts";
import { children, type Item, itemAt, walk } from "../../files/walk.ts";
import { parseYaml } from "../../files/yaml.ts";
import type { Entry } from "../entry.ts";

const DIALECT: Dialect = { open: /^---[ \t]*\r?\n/, close: /\n---[ \t]*(?:\r?\n|$)/, parse: parseYaml };
const NAME = /^[a-z\d][\w.: -]{0,63}$/i;
const MAX_DESCRIPTION = 1_024;
const EXCERPT_LINES = 3;

/** A folder to search, or in a plugin perhaps one command's file. */
export interface Place {
  path: string;
  holds: "skills" | "commands";
  scope?: Entry["scope"];
  plugin?: string;
}

export interface Skill {
  entry: Entry & { path: string };
  /** Without its plugin's name. */
  ownName: string;
  plugin?: string;
  /** Only the model may use it, though it still takes its name. */
  isHidden: boolean;
}

export function skillsIn(scan: Scan, place: Place): Skill[] {
  const files = place.holds === "skills" ? skillFiles(scan, place.path) : commandFiles(scan, place.path);
  const skills = files.flatMap((file) => readSkill(scan, file, place) ?? []);
  return skills.sort((a, b) => Number(a.ownName > b.ownName) - Number(a.ownName < b.ownName));
}

/** A folder that holds a skill is searched no further. */
function skillFiles(scan: Scan, folder: string): Item[] {
  return walk(scan, folder, (items) => {
    const own = items.find(({ name, isFolder }) => name === "SKILL.md" && !isFolder);
    return own ? [own] : items.filter(({ name, isFolder }) => isFolder && !name.startsWith("."));
  });
}

function commandFiles(scan: Scan, path: string): Item[] {
  const start = itemAt(scan, path);
  if (!start) return [];
  return (start.isFolder ? children(scan, start) : [start]).filter(({ name, path, isFolder }) => {
    if (isFolder) return scan.skip(path, "ignored", "commands in subfolders are not read");
    return /\.md$/i.test(name) || scan.skip(path, "ignored", "its name does not end in .md");
  });
}

function readSkill(scan: Scan, file: Item, { holds, scope, plugin }: Place): Skill | undefined {
  const { path } = file;
  const isCommand = holds === "commands";
  const markdown = readMarkdown(scan, file, DIALECT);
  if (!markdown) return undefined;
  const { fields, frontmatter, body, fault } = markdown;
  if (fault) return scan.skip(path, "broken", fault.message, fault.line);
  if (frontmatter === undefined && (!isCommand || body.trimStart().startsWith("---"))) {
    return scan.skip(path, "broken", "its frontmatter is missing, or is not between two lines of ---");
  }
  const misfit = misfitIn(fields, isCommand);
  if (misfit) return scan.skip(path, "broken", misfit);

  const stem = isCommand ? file.name.slice(0, -".md".length) : basename(dirname(path));
  const written = (asString(fields.name) ?? stem).trim();
  if (!NAME.test(written) || (isCommand && !NAME.test(stem))) {
    return scan.skip(
      path,
      "broken",
      "a name is up to 64 of a-z, 0-9, spaces and -_.:, and starts with one of a-z, 0-9",
    );
  }
  const ownName = written.replace(/ +/g, "-");
  const entry: Skill["entry"] = {
    name: plugin && plugin !== ownName ? `${plugin}:${ownName}` : ownName,
    description: asString(fields.description) ?? excerpt(parseMarkdown(readText(scan, file) ?? "", DIALECT)),
    argument_hint: asString(fields["argument-hint"]),
    source: plugin ? "plugin" : isCommand ? "command" : "skill",
    scope,
    path,
  };
  return { entry, ownName, plugin, isHidden: !isCommand && fields["user-invocable"] === false };
}

/** A field of the wrong type costs the whole file, even if it is only empty. */
function misfitIn(fields: Fields, isCommand: boolean): string | undefined {
  const notOf = (type: string, keys: string[]): string | undefined =>
    keys.find((key) => key in fields && typeof fields[key] !== type);
  const notText = notOf("string", ["name", "description", "argument-hint"]);
  if (notText) return `${notText} must be text`;
  const notSwitch = notOf("boolean", ["disable-model-invocation", ...(isCommand ? [] : ["user-invocable"])]);
  if (notSwitch) return `${notSwitch} must be true or false`;
  if ("allowed-tools" in fields && [fields["allowed-tools"]].flat().some((tool) => typeof tool !== "string")) {
    return "allowed-tools must be text, or a list of texts";
  }
  const { length } = asString(fields.description) ?? "";
  return length > MAX_DESCRIPTION ? `description is over ${MAX_DESCRIPTION} characters long` : undefined;
}

function excerpt({ body }: Markdown): string {
  const lines = body.split("\n").map((line) => line.trim());
  const prose = lines.filter((line) => line && !line.startsWith("#"));
  return prose.slice(0, EXCERPT_LINES).join(" ").slice(0, MAX_DESCRIPTION);
}
