// One workspace command's file.
import { type Dialect, GRAY_MATTER, type Markdown, parseMarkdown } from "../../files/frontmatter.ts";
import { asFields, asStrings, scalarText } from "../../files/values.ts";
import { parseGrayMatter } from "../../files/yaml.ts";

export interface Template {
  description?: string;
  argument_hint?: string;
  model?: string;
  /** Shown by `help`, and not enforced. */
  allowedTools: string[];
  body: string;
}

const DIALECT: Dialect = { ...GRAY_MATTER, close: /\n---[ \t]*(?:\n|$)/ };

export function parseTemplate(text: string): Template {
  const markdown = parseMarkdown(text.replace(/\r\n?/g, "\n"), DIALECT);
  const body = markdown.body.replace(/^\s*\n/, "").trimEnd();
  const tools = field(markdown, "allowed-tools");
  return {
    description: prose(markdown, "description") || /[^#\s].*/.exec(body)?.[0],
    argument_hint: prose(markdown, "argument-hint"),
    model: scalarText(field(markdown, "model")) || undefined,
    allowedTools: typeof tools === "string" ? splitTools(tools) : asStrings(tools),
    body,
  };
}

/** Unquoted prose is taken as it is written: YAML would make a list of `[file]`, and a comment of `#12`. */
function prose(markdown: Markdown, key: string): string | undefined {
  const text = written(markdown, key)?.trim();
  return text && !/^["'|>]/.test(text) ? text : scalarText(field(markdown, key));
}

/** In frontmatter that is not valid YAML as a whole, each key is parsed alone, or else taken as it is written. */
function field(markdown: Markdown, key: string): unknown {
  if (!markdown.fault) return markdown.fields[key];
  const text = written(markdown, key);
  if (text === undefined) return undefined;
  const { value, fault } = parseGrayMatter(`${key}: ${text}`);
  return fault ? text.trim() : asFields(value)[key];
}

/** What follows `key:`, with the indented lines and list items below it. */
function written({ frontmatter = "" }: Markdown, key: string): string | undefined {
  return new RegExp(`^${key}[ \\t]*:(.*(?:\\n(?:[ \\t-].*|$))*)`, "m").exec(frontmatter)?.[1];
}

/** At commas, except within brackets: `Read, Bash(git add, git commit)` names two tools. */
function splitTools(text: string): string[] {
  return (text.match(/(?:\([^()]*\)|[^,])+/g) ?? []).map((tool) => tool.trim()).filter(Boolean);
}
