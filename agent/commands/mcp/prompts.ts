// MCP prompts, from the servers in the host's own configuration.
import type { Prompt, PromptMessage } from "@modelcontextprotocol/client";
import { ApiError, messageOf } from "../../../shared/errors.ts";
import { canonicalKey } from "../../../shared/slash/line.ts";
import type { Scan } from "../../files/scan.ts";
import type { Entry } from "../../kinds/entry.ts";
import type { McpServer, Settings } from "../../system/config.ts";
import { configPath } from "../../system/config.ts";
import { log } from "../../system/log.ts";
import type { NameTable } from "../catalogue.ts";

export interface McpPrompt extends Entry {
  /** As the server spells it. */
  remoteName: string;
  serverName: string;
  server: McpServer;
  parameters: NonNullable<Prompt["arguments"]>;
}

export interface Offer {
  serverName: string;
  prompts: McpPrompt[];
  /** Why the server gave no list. */
  failure?: string;
}

/** Requests that overlap share one conversation, so a flood of them starts one process. Nothing is kept after it. */
const underWay = new Map<string, Promise<Offer>>();

/** Asks every server at once. The answers are in the configuration's order, and never reject. */
export function askServers(servers: Settings["mcp_servers"]): Promise<Offer>[] {
  return Object.entries(servers).map(([serverName, server]) => {
    const key = JSON.stringify([serverName, server]);
    const offer = underWay.get(key) ?? ask(serverName, server).finally(() => underWay.delete(key));
    underWay.set(key, offer);
    return offer;
  });
}

/** Resolves once the servers that were asked have been stopped. */
export async function serversStopped(): Promise<void> {
  await Promise.all(underWay.values());
}

async function ask(serverName: string, server: McpServer): Promise<Offer> {
  try {
    const prompts = await (await import("./client.ts")).listPrompts(server);
    return { serverName, prompts: prompts.map((prompt) => toEntry(prompt, serverName, server)) };
  } catch (error) {
    // The message may quote a URL that holds a token, so only `--explain` shows it.
    log("mcp_server_failed", { server: serverName });
    return { serverName, prompts: [], failure: messageOf(error) };
  }
}

function toEntry(prompt: Prompt, serverName: string, server: McpServer): McpPrompt {
  const parameters = prompt.arguments ?? [];
  return {
    // A slash line could carry none of these in a name.
    name: prompt.name.replace(/[\s\p{C}]+|^\/|:$|^$/gu, "-"),
    remoteName: prompt.name,
    description: prompt.description ?? prompt.title,
    argument_hint: parameters.map(({ name, required }) => (required ? `<${name}>` : `[${name}]`)).join(" "),
    source: "mcp",
    serverName,
    server,
    parameters,
  };
}

/** The prompt's text. Arguments that it does not declare follow it, as with a template that has no token. */
export async function fetchPrompt(prompt: McpPrompt, args: string): Promise<string> {
  const values = assign(prompt, args);
  const { messages } = await (await import("./client.ts")).getPrompt(prompt.server, prompt.remoteName, values);
  const isDialogue = messages.some(({ role }) => role !== "user");
  const texts = messages.map(({ role, content }) => `${isDialogue ? `${role}: ` : ""}${textOf(content)}`);
  if (texts.join("").trim() === "") throw new Error("the prompt is empty");
  return [...texts, ...(prompt.parameters.length === 0 && args.trim() ? [args] : [])].join("\n\n");
}

/** One word to each declared argument, and the rest to the last. */
function assign({ name, argument_hint, parameters }: McpPrompt, args: string): Record<string, string> {
  const values: [string, string][] = [];
  let rest = args.trim();
  for (const parameter of parameters) {
    const [value = ""] = parameter === parameters.at(-1) ? [rest] : rest.split(/\s/, 1);
    rest = rest.slice(value.length).trimStart();
    if (value) values.push([parameter.name, value]);
    else if (parameter.required) {
      throw new ApiError("bad_request", `The argument ${parameter.name} is missing: /${name} ${argument_hint}`);
    }
  }
  return Object.fromEntries(values);
}

function textOf(content: PromptMessage["content"]): string {
  if (content.type === "text") return content.text;
  if (content.type === "resource_link") return content.uri;
  if (content.type === "resource" && "text" in content.resource) return content.resource.text;
  throw new Error("the prompt holds an image, a sound or a binary file, which cannot be typed");
}

/**
 * The prompts that a name can reach. A command hides even a prompt that is spelt a little differently,
 * because otherwise it could not run under a folded name before every server had answered.
 */
export function reachablePrompts(scan: Scan, offers: Offer[], commands: NameTable): McpPrompt[] {
  const hidden = commands.keys();
  const reachable = new Map<string, McpPrompt>();
  for (const { serverName, prompts, failure } of offers) {
    const place = `${configPath()} (MCP server ${serverName})`;
    if (failure !== undefined) scan.skip(place, "broken", failure);
    for (const prompt of prompts) {
      const { name } = prompt;
      if (hidden.has(canonicalKey(name)) || reachable.has(name)) {
        const winner = reachable.has(name) ? "an earlier server's prompt" : "a command";
        log(`warning: ${winner} hides an MCP prompt`, { name, server: serverName });
        scan.skip(place, "shadowed", `/${name} is ${winner}`);
      } else reachable.set(name, prompt);
    }
  }
  return [...reachable.values()];
}

/** An exact name waits only for the servers before its own. */
export async function findPrompt(name: string, offers: Promise<Offer>[]): Promise<McpPrompt | undefined> {
  const folded = new Map<string, McpPrompt>();
  for (const offer of offers) {
    for (const prompt of (await offer).prompts) {
      if (prompt.name === name) return prompt;
      if (canonicalKey(prompt.name) === canonicalKey(name) && !folded.has(prompt.name)) folded.set(prompt.name, prompt);
    }
  }
  return folded.size === 1 ? [...folded.values()][0] : undefined;
}
