// The names of the commands that this device used last, newest first.
import type { Command } from "../../../shared/listing.ts";
import type { RunRequest } from "../api.ts";
import { readStored, store } from "../storage.ts";

const KEY = "slashwire.recent";
const MOST_KEPT = 8;

const recent = (): string[] => readStored<string[]>("localStorage", KEY) ?? [];

export function noteRecent(request: RunRequest): void {
  if ("command" in request)
    store("localStorage", KEY, [...new Set([request.command, ...recent()])].slice(0, MOST_KEPT));
}

export function forgetRecent(): void {
  store("localStorage", KEY, undefined);
}

export function recentFirst(commands: Command[]): Command[] {
  const used = recent().flatMap((name) => commands.find((command) => command.name === name) ?? []);
  return [...new Set([...used, ...commands])];
}
