import { RULE } from "../../screen/frame.ts";
import type { Reading } from "../../screen/reading.ts";
import type { Row } from "../../screen/rows.ts";
import type { Entry } from "../entry.ts";
import type { RunningAgent } from "../record.ts";
import { substitutionHazard } from "../substitution.ts";
import type { Submission, Tui, TypingRules } from "../tui.ts";
import { readComposer } from "./composer.ts";
import { isBright, lowestBlock, withoutSidebar } from "./layout.ts";
import { readMenu } from "./menu.ts";
import { readPanel } from "./panels.ts";
import { showsNoSession } from "./session.ts";
import { keysOf, modesOf } from "./settings.ts";
import { readWindow } from "./windows.ts";

/** These built-ins are templates, like a file's command. The others belong to the interface. */
const TEMPLATES = ["init", "review"];
const BUNDLED_SKILL = "customize-opencode";

export const tui: Tui = {
  read,
  readMenu,
  statesOf,
  rulesFor,
  keysOf,
  modesOf,
  hazardIn,
  escapes: { "/": " ", "!": "" },
  // It attaches a picture or a PDF whose path is pasted whole.
  cutPastesAt: /(?=[fgp]["']? ?$)(?<=^.{0,500}\.(?:avi|bm|gi|jpe?|pd|pn|sv|web))/i,
  garblesFolds: true,
  foldMarker: /\[Pasted~\d+lines\]/,
  queuesCommands: true,
  // A reload takes seconds and shows only in the popup. A new skill typed too early would go to the model as prose.
  reloadFor: ({ source, needs_reload }) => (source === "skill" && needs_reload ? undefined : "SIGUSR2"),
  newConversation: ["new"],
};

function statesOf(agent: RunningAgent): string[] {
  if (showsNoSession(agent)) return [];
  return /┃ +\d+ messages? reverted/.test(agent.screen) ? ["conversation", "undone"] : ["conversation"];
}

function rulesFor({ name, source, isUnlisted }: Entry): TypingRules {
  // The menu does not tell a template from a part of the interface.
  if (isUnlisted) return { confirmsName: true, runsFromPopup: true, mayOnlyComplete: true };
  const isInterface = source === "builtin" && !TEMPLATES.includes(name);
  // The popup leaves skills out.
  const isSkill = source === "skill" || name === BUNDLED_SKILL;
  return isSkill
    ? { confirmsName: false, isRecorded: true }
    : { confirmsName: true, runsFromPopup: isInterface, refusesArguments: isInterface, isRecorded: !isInterface };
}

function hazardIn(submission: Submission): string | undefined {
  if (submission.type === "prompt") return undefined;
  const { entry, args } = submission;
  // It fills the template with JavaScript's `replaceAll`, where these stand for the text around the placeholder.
  if (/\$[`']/.test(args))
    return "OpenCode would replace $` and $' with parts of the template. Add a space after the $.";
  return substitutionHazard(entry, args);
}

function read(rows: Row[]): Reading {
  const block = lowestBlock(withoutSidebar(rows));
  // A window dims the page, so over a bright bar its heading is only words in the transcript.
  const window = isBright(block?.color) ? undefined : readWindow(rows);
  if (window) return window;
  if (/^ Diff /.test(rows[0]?.text ?? "") && RULE.test(rows[1]?.text ?? "")) return { state: "dialog", rows };
  return (block && (readComposer(block) ?? readPanel(block))) ?? { state: "unrecognized" };
}
