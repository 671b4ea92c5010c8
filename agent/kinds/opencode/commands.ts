import { basename, dirname } from "node:path";
import { firstInFolder } from "../../files/disk.ts";
import type { Scan } from "../../files/scan.ts";
import { recordShadowed } from "../../files/shadowing.ts";
import { asString, type Fields, scalarText } from "../../files/values.ts";
import { type Item, walk } from "../../files/walk.ts";
import type { FoundEntry, Startup } from "../startup.ts";
import { lineOfKey, type ReadFrontmatter } from "./frontmatter.ts";
import type { Place } from "./places.ts";

const FIELD_TYPES = Object.entries({
  description: "string",
  agent: "string",
  model: "string",
  variant: "string",
  subtask: "boolean",
});

/** What OpenCode's schema has against a command's optional fields. An empty value is null, and so is wrong. */
export function fieldFault(fields: Fields): { key: string; message: string } | undefined {
  const wrong = FIELD_TYPES.find(([key, type]) => fields[key] !== undefined && typeof fields[key] !== type);
  return wrong && { key: wrong[0], message: `${wrong[0]} is not a ${wrong[1]}` };
}

/** Every `.md` file under a config folder's `command` and `commands`. */
export function markdownCommands(startup: Startup, folder: Place, readFrontmatter: ReadFrontmatter): FoundEntry[] {
  const { scan } = startup;
  const commands = new Map<string, FoundEntry>();
  const files = ["command", "commands"].flatMap((name) => walk(scan, `${folder.path}/${name}`));
  // Of two with one name the deeper wins, and of two side by side, the one that the file system gives first.
  for (const file of files.sort((a, b) => a.depth - b.depth)) {
    const command = readCommand(startup, file, folder.scope, readFrontmatter);
    if (!command) continue;
    // Within one folder nothing is inherited.
    const earlier = commands.get(command.name);
    const winner = earlier?.path && isListedBefore(scan, earlier.path, file) ? earlier : command;
    if (earlier) recordShadowed(scan, winner === earlier ? command : earlier, winner);
    commands.set(command.name, winner);
  }
  return [...commands.values()];
}

function isListedBefore(scan: Scan, path: string, { name, parent }: Item): boolean {
  if (dirname(path) !== parent?.path || !scan.hasTimeFor(path)) return false;
  const rival = basename(path);
  try {
    return firstInFolder(parent.path, [name, rival]) === rival;
  } catch (error) {
    return scan.failed(parent.path, error) ?? false;
  }
}

function readCommand(
  startup: Startup,
  file: Item,
  scope: Place["scope"],
  read: ReadFrontmatter,
): FoundEntry | undefined {
  const { path } = file;
  if (!path.endsWith(".md")) return startup.scan.skip(path, "ignored", "its name does not end in .md");
  const markdown = read(file);
  if (!markdown) return undefined;
  const { fields } = markdown;
  const fault = fieldFault(fields);
  if (fault) return startup.fail(path, fault.message, lineOfKey(markdown, fault.key));
  const name = fields.name === undefined ? nameOf(file) : nameFrom(fields.name);
  if (name === "__proto__") return startup.scan.skip(path, "ignored", "OpenCode loses a command of this name");
  return { name, description: asString(fields.description), source: "command", scope, path };
}

/** A file called just `.md` has no extension to lose. */
function nameOf({ relative }: Item): string {
  const path = relative.replaceAll("\\", "/");
  return path === ".md" || path.endsWith("/.md") ? path : path.slice(0, -".md".length);
}

/** JavaScript's text for the value. That of a date or a map has spaces, so it is no name anyway. */
function nameFrom(value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => scalarText(item) ?? " ").join();
  return value === null ? "null" : (scalarText(value) ?? "");
}
