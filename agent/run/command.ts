// Resolves a command's name and runs what it stands for.
import { ApiError } from "../../shared/errors.ts";
import type { CommandRequest } from "../../shared/running.ts";
import { type Catalogue, newConversation, readCatalogue } from "../commands/catalogue.ts";
import { helpText } from "../commands/formats.ts";
import { askServers, fetchPrompt } from "../commands/mcp/prompts.ts";
import { findPrompt, warnIfHidden } from "../commands/mcp/reachable.ts";
import { isHelp, listRunner } from "../commands/runner.ts";
import { isWorkspace } from "../commands/workspace/discover.ts";
import { promptOf } from "../commands/workspace/prompt.ts";
import type { Call, Host } from "../host/handler.ts";
import type { Entry } from "../kinds/entry.ts";
import type { Pane } from "../panes/pane.ts";
import { deliver, type Submission } from "../typing/deliver.ts";
import { type Attempt, attempt } from "./attempt.ts";
import { type Outcome, outcomeIn } from "./outcome.ts";
import { findTarget, inPaneTurn } from "./turn.ts";

/** There is no `call` for the user at this machine. */
export function runCommand(host: Host, request: CommandRequest, call?: Call): Promise<Outcome> {
  const { pane, command, instance } = request;
  const identity = ["command", pane, command, request.arguments ?? "", request.model, request.agent, instance];
  return attempt({ action: "command", pane, name: null }, identity, call, (current) => run(host, request, current));
}

/** Whatever waits for an MCP server does so outside the pane's turn, where it holds up nothing else. */
async function run(host: Host, request: CommandRequest, { subject, call, beforeTyping }: Attempt): Promise<Outcome> {
  const name = request.command.replace(/^\//, "");
  const args = request.arguments ?? "";
  const model = request.model ?? undefined;
  const notFound = new ApiError("command_not_found", `Command not found: ${request.command}`);
  const settings = host.settings();
  const target = await findTarget(host, subject, request.instance);

  async function runLocal(pane: Pane): Promise<Outcome | "help" | undefined> {
    const catalogue = readCatalogue(pane.kind, pane.launch, settings, name);
    const [entry, ...rivals] = catalogue.names.matching(name);
    if (!entry) return undefined;
    if (rivals.length > 0) throw notFound;
    subject.name = entry.name;
    if (isHelp(entry)) return "help";
    const screen = await deliver(pane, submissionOf(entry, args, pane, catalogue), beforeTyping);
    // `slashwire run` would have to wait for the servers before it could exit.
    if (call) warnIfHidden(name, askServers(settings.mcp_servers));
    return outcomeIn(pane, screen, model ?? (isWorkspace(entry) ? entry.model : undefined));
  }

  async function runPrompt(): Promise<Outcome> {
    const prompt = await findPrompt(name, askServers(settings.mcp_servers));
    if (!prompt) throw notFound;
    subject.name = prompt.name;
    const submission: Submission = { type: "prompt", text: await fetchPrompt(prompt, args) };
    return inPaneTurn(host, target, async (pane) =>
      outcomeIn(pane, await deliver(pane, submission, beforeTyping), model),
    );
  }

  const result = (await inPaneTurn(host, target, runLocal)) ?? (await runPrompt());
  if (result !== "help") return result;
  const found = await listRunner(target.kind, target.launch, settings);
  return outcomeIn(target, { text: helpText(target, found) }, model);
}

function submissionOf(entry: Entry, args: string, pane: Pane, catalogue: Catalogue): Submission {
  if (isWorkspace(entry)) return { type: "prompt", text: promptOf(entry, args) };
  if (entry.source !== "reserved") return { type: "command", entry, args };
  const builtin = newConversation(pane.kind, catalogue);
  if (builtin) return { type: "command", entry: builtin, args };
  throw new ApiError(
    "command_shadowed",
    `The agent's new-conversation command is turned off, or files have taken over all its names. Rename one.`,
  );
}
