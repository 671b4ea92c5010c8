// One workspace command's file, and the prompt that it expands to.
import { ApiError } from "../../../shared/errors.ts";
import { MAX_BODY_BYTES } from "../../../shared/limits.ts";
import { type Dialect, GRAY_MATTER, type Markdown, parseMarkdown } from "../../files/frontmatter.ts";
import { asFields, asStrings, scalarText } from "../../files/values.ts";
import { parseGrayMatter } from "../../files/yaml.ts";
import type { Entry } from "../../kinds/entry.ts";
import { mentionFault, type Repository } from "./mentions.ts";

export interface Template {
  description?: string;
  argument_hint?: string;
  model?: string;
  allowedTools: string[];
  body: string;
}

export interface WorkspaceCommand extends Entry, Template {
  source: "workspace";
  allowedTools: string[];
  path: string;
  repository?: Repository;
}

export const isWorkspace = (entry: Entry): entry is WorkspaceCommand => entry.source === "workspace";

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

const TOKEN = /\$(?:ARGUMENTS|([1-9]))/g;

/** Fills in `$ARGUMENTS` and `$1` to `$9`, in one pass, so a token inside an argument stays text. */
export function expand(body: string, args: string): string {
  const words = args.trim().split(/\s+/, 9);
  return body.replace(TOKEN, (_, position?: string) => (position ? (words[Number(position) - 1] ?? "") : args));
}

/** Checked before expanding, since a template can repeat its arguments thousands of times. */
const MAX_FILLED_IN = 4 * MAX_BODY_BYTES;

/** The prompt that a workspace command stands for. */
export function promptOf({ name, body, repository }: WorkspaceCommand, args: string): string {
  const tokens = body.match(TOKEN)?.length ?? 0;
  if (tokens * args.length > MAX_FILLED_IN) {
    throw new ApiError("too_large", `/${name} would repeat these arguments ${tokens} times. Send shorter ones.`);
  }
  const text = tokens === 0 && args.trim() !== "" ? `${body}\n\n${args}` : expand(body, args);
  if (text.trim() === "") throw new ApiError("bad_request", `/${name} is empty without arguments. Send some.`);
  const fault = repository && mentionFault(text, repository, args);
  if (fault) throw new ApiError("unsafe_text", `/${name} was not sent: with these arguments, ${fault}.`);
  return text;
}
