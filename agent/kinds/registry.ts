import type { Environment } from "../system/programs.ts";
import { claude } from "./claude/index.ts";
import { codex } from "./codex/index.ts";
import { copilot } from "./copilot/index.ts";
import { gemini } from "./gemini/index.ts";
import type { Kind } from "./kind.ts";
import { opencode } from "./opencode/index.ts";
import { pi } from "./pi/index.ts";

export const KINDS: readonly Kind[] = [claude, codex, opencode, gemini, pi, copilot];

/** Undefined for an agent that Herdr knows and slashwire does not. */
export function findKind(name: string | undefined): Kind | undefined {
  return KINDS.find((kind) => kind.name === name);
}

/** Only the variables that steer the kind's discovery, so that no secret of a pane's is kept. */
export function keptVariables(kind: string, env: Environment): Environment {
  const names = findKind(kind)?.variables ?? [];
  return Object.fromEntries(names.filter((name) => env[name] !== undefined).map((name) => [name, env[name]]));
}
