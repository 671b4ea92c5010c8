// Claude Code runs a turn on the `model` of a command's file, and then goes back. Of commands in a row, the last one's counts.
import { join } from "node:path";
import { Scan } from "../../files/scan.ts";
import { INVISIBLE } from "../hazards.ts";
import type { ModelCarrier, ModelQuery, Submission } from "../tui.ts";
import { readSetup } from "./setup.ts";

/** Another vendor's model would fail the turn. OpenCode's clients put the provider in front. */
const MODEL = /^(?:anthropic\/)?((?:opus|sonnet|haiku|claude-[a-z\d.-]{1,50})(?:\[1m\])?)$/;
/** In a command's arguments, these would be filled in or run as further commands. */
const MORE_THAN_TEXT = /^\s*[/!]|\$[{\dA&`'$]/;

export function carrierFor({ launch, mode, model, submission }: ModelQuery): ModelCarrier | undefined {
  const name = MODEL.exec(model)?.[1];
  if (!name || !canBeCarried(submission)) return undefined;
  const { config, settings } = readSetup(launch, new Scan());
  // With either, it may keep its own model without a word.
  if (mode === "auto" || settings.availableModels !== undefined) return undefined;
  const body = submission.type === "prompt" ? "$ARGUMENTS" : "";
  const text = `---\ndescription: One turn on ${name}\nmodel: "${name}"\ndisable-model-invocation: true\n---\n${body}`;
  return { folder: join(config, "commands"), extension: ".md", text };
}

/** A built-in, a workflow or a skill that forks takes the rest of its line for arguments. */
function canBeCarried(submission: Submission): boolean {
  if (submission.type === "prompt") return !MORE_THAN_TEXT.test(submission.text.replace(INVISIBLE, ""));
  const { entry } = submission;
  const args = submission.args.replace(INVISIBLE, "");
  return (
    !!entry.path?.endsWith(".md") &&
    !/^\s*["']?context\W/m.test(entry.template ?? "") &&
    !args.includes("${") &&
    !/^\s*\//.test(args)
  );
}
