import { MAX_COMMANDS } from "../../shared/limits.ts";
import type { Found } from "../listing/found.ts";
import { toListing } from "../listing/reply.ts";
import type { Pane } from "../panes/pane.ts";
import { isWorkspace } from "./workspace/discover.ts";

/** One line for each command of the runner surface. */
export function helpText(pane: Pane, found: Found): string {
  const { commands, truncated } = toListing(pane.id, pane.kind, found, MAX_COMMANDS);
  const tools = new Map(found.entries.filter(isWorkspace).map(({ name, allowedTools }) => [name, allowedTools]));
  const lines = commands.map(({ name, argument_hint, description }) => {
    const allowed = tools.get(name)?.join(", ").replace(/\s+/g, " ");
    return [`/${name}`, argument_hint, description && `- ${description}`, allowed && `(tools: ${allowed})`]
      .filter(Boolean)
      .join(" ");
  });
  return [...lines, ...(truncated ? ["There are more commands than can be listed."] : [])].join("\n");
}
