import { isBuiltin } from "../entry.ts";
import { BLANK, type Submission, type Tui } from "../tui.ts";
import { MODES, read, withoutHint } from "./screen.ts";

const PROMPTING = ["ask", "autopilot", "clear", "fleet", "new", "plan"];

export const tui: Tui = {
  read,
  // It has no settings for its keys. Ctrl-C would stop it at one press, but clears a draft first.
  keysOf: () => ({ interrupt: ["esc", "esc"], nextMode: "shift+tab" }),
  modesOf: () => MODES,
  rulesFor: (entry) => ({
    confirmsName: true,
    refusesArguments: isBuiltin(entry) && !entry.argument_hint,
    promptsWithArguments: isBuiltin(entry) && PROMPTING.includes(entry.name),
  }),
  hazardIn,
  escapes: { "/": BLANK, "!": BLANK },
  attaches: /\.\w+["']?$/,
  foldMarker: /\[Paste#\d+-[^\]]+\]|\[Savedpastedcontent[^\]]*\]/,
  queuesCommands: true,
  reloadFor: () => ({ name: "skills", args: "reload" }),
  newConversation: ["clear", "new", "reset"],
};

function hazardIn(submission: Submission): string | undefined {
  if (submission.type === "prompt") return undefined;
  const line = `/${submission.entry.name} ${submission.args}`;
  if (withoutHint(line) === line) return undefined;
  return "Arguments in brackets cannot be told from Copilot CLI's own hint. Leave the brackets out.";
}
