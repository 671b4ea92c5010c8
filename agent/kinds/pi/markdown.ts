// Turns a prompt's or a skill's file into an entry.
import { basename, dirname } from "node:path";
import { type Dialect, type Markdown, readMarkdown } from "../../files/frontmatter.ts";
import type { Scan } from "../../files/scan.ts";
import { asString } from "../../files/values.ts";
import type { Item } from "../../files/walk.ts";
import { parseYaml } from "../../files/yaml.ts";
import type { Entry } from "../entry.ts";
import type { FoundFile } from "./search.ts";

const EXCERPT_LENGTH = 60;

/** Strict YAML, between fences that need not be alone on their lines. */
const DIALECT: Dialect = {
  open: /^---(?:\r\n|.)/s,
  close: /[\r\n]---/,
  parse: (text) => parseYaml(text.replace(/\r\n?/g, "\n")),
};

export function readPrompt(scan: Scan, { file, scope, isPackaged }: FoundFile): Entry | undefined {
  const markdown = read(scan, file);
  if (!markdown) return undefined;
  return {
    name: file.name.slice(0, -".md".length),
    description: asString(markdown.fields.description) || excerpt(markdown),
    argument_hint: asString(markdown.fields["argument-hint"]),
    source: isPackaged ? "plugin" : "command",
    scope,
    path: file.path,
  };
}

export function readSkill(scan: Scan, { file, scope, isPackaged }: FoundFile): Entry | undefined {
  const fields = read(scan, file)?.fields;
  if (!fields) return undefined;
  const description = asString(fields.description);
  if (!description?.trim()) {
    // Any other file is more likely a note than a skill gone wrong.
    const reason = file.name === "SKILL.md" ? "broken" : "ignored";
    return scan.skip(file.path, reason, "a skill needs a description, as text, in its frontmatter");
  }
  const name = `skill:${asString(fields.name) || basename(dirname(file.path))}`;
  return { name, description, source: isPackaged ? "plugin" : "skill", scope, path: file.path };
}

function read(scan: Scan, file: Item): Markdown | undefined {
  if (!file.name.endsWith(".md")) return scan.skip(file.path, "ignored", "its name does not end in .md");
  const markdown = readMarkdown(scan, file, DIALECT);
  return markdown?.fault ? scan.skip(file.path, "broken", markdown.fault.message, markdown.fault.line) : markdown;
}

function excerpt({ frontmatter, body }: Markdown): string | undefined {
  const lines = (frontmatter === undefined ? body : body.trim()).split(/[\r\n]/);
  const line = lines.find((text) => text.trim());
  return line && line.length > EXCERPT_LENGTH ? `${line.slice(0, EXCERPT_LENGTH)}...` : line;
}
