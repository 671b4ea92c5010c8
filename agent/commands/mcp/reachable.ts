import { canonicalKey } from "../../../shared/slash/line.ts";
import type { Scan } from "../../files/scan.ts";
import { configPath } from "../../system/config.ts";
import { log } from "../../system/log.ts";
import type { Names } from "../catalogue.ts";
import type { McpPrompt, Offer } from "./prompts.ts";

/**
 * The prompts that a name can reach. A command hides even a prompt that is spelt a little differently,
 * because otherwise it could not run under a folded name before every server had answered.
 */
export function reachablePrompts(scan: Scan, offers: Offer[], commands: Names): McpPrompt[] {
  const hidden = commands.keys();
  const reachable = new Map<string, McpPrompt>();
  for (const { serverName, prompts, failure } of offers) {
    const place = `${configPath()} (MCP server ${serverName})`;
    if (failure !== undefined) scan.skip(place, "broken", failure);
    for (const prompt of prompts) {
      const { name } = prompt;
      if (hidden.has(canonicalKey(name)) || reachable.has(name)) {
        const winner = reachable.has(name) ? "an earlier server's prompt" : "a command";
        warn(prompt, winner);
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

/** For a command that has just run. Nothing waits for the answers. */
export function warnIfHidden(name: string, offers: Promise<Offer>[]): void {
  for (const offer of offers) {
    void offer.then(({ prompts }) => {
      for (const prompt of prompts) if (canonicalKey(prompt.name) === canonicalKey(name)) warn(prompt, "a command");
    });
  }
}

function warn({ name, serverName }: McpPrompt, winner: string): void {
  log(`warning: ${winner} hides an MCP prompt`, { name, server: serverName });
}
