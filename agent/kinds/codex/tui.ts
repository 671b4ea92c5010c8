import { dirname, join } from "node:path";
import { readText } from "../../files/read.ts";
import { Scan } from "../../files/scan.ts";
import { asFields, asString } from "../../files/values.ts";
import { parseYamlLastKeyWins } from "../../files/yaml.ts";
import { type Entry, isBuiltin } from "../entry.ts";
import type { Submission, Tui, TypingRules } from "../tui.ts";
import { keysOf } from "./keys.ts";
import { readMenu } from "./menu.ts";
import { read } from "./screen.ts";

export const tui: Tui = {
  read,
  readMenu,
  rulesFor,
  keysOf,
  modesOf: () => ["default", "plan"],
  popupTitleOf: (entry) => (isBuiltin(entry) ? undefined : displayNameOf(entry)),
  hazardIn,
  // It looks at the first character before it trims.
  escapes: { "/": " ", "!": " " },
  attaches: /\.\w+["']?$/,
  foldMarker: /\[PastedContent\d+chars\](#\d+)?/,
  foldLength: 1_001,
  // Text that joins a turn under way is not searched for skills.
  queuesCommands: false,
  // It looks at most every 10 s, and never at a folder that was missing when it started.
  reloadFor: ({ source }) => (source === "skill" ? "watcher" : undefined),
  // In a repository, /new first asks which worktree to use.
  leavesObstaclesBy: "subagents",
  newConversation: ["clear", "new"],
};

function rulesFor(entry: Entry): TypingRules {
  // Its menu has only built-ins, and few of those take arguments.
  if (entry.isUnlisted) return { confirmsName: true, refusesArguments: true };
  if (isBuiltin(entry)) {
    const isRecorded = entry.name === "review" || entry.name === "init";
    // None is run from the popup, which takes only Enter, whatever key submits.
    return { confirmsName: true, refusesArguments: !entry.argument_hint, isRecorded };
  }
  // A plugin's skills have titles that the listing does not know, so the popup is relied on only where it must be.
  return { confirmsName: entry.needs_reload === true };
}

function displayNameOf({ path = "" }: Entry): string | undefined {
  const text = readText(new Scan(), join(dirname(path), "agents/openai.yaml")) ?? "";
  const name = asString(asFields(asFields(parseYamlLastKeyWins(text).value).interface).display_name);
  return name?.trim().replace(/\s+/g, " ") || undefined;
}

function hazardIn(submission: Submission): string | undefined {
  if (submission.type === "prompt" && /^\$[a-z]/i.test(submission.text)) {
    return "A prompt that starts with $ and a name would run a skill. Put a word in front of it.";
  }
  return undefined;
}
