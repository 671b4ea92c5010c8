import { exists, stat } from "../../files/disk.ts";
import type { Reading, Screen } from "../../screen/reading.ts";
import type { Row } from "../../screen/rows.ts";
import { BLANK, type Tui } from "../tui.ts";
import { readComposer, saysItWaits } from "./composer.ts";
import { readDialog } from "./dialogs.ts";
import { keysOf, modesOf } from "./keys.ts";
import { readMenu } from "./menu.ts";

export const tui: Tui = {
  read,
  readMenu,
  keysOf,
  modesOf,
  rulesFor: ({ source, path, isUnlisted, argument_hint = "[]" }) => ({
    confirmsName: true,
    // After an MCP prompt, a space would bring up its subcommand `help`.
    runsFromPopup: source === "builtin" || isUnlisted,
    needsArguments: source === "builtin" && !argument_hint.startsWith("["),
    promptsWithArguments: path?.endsWith("SKILL.md"),
  }),
  escapes: { "/": BLANK, "!": " " },
  // Any word may be a file's name.
  attaches: /./,
  // A name is best pasted whole: the popup for its first letter can push the composer out of a short pane.
  attachesName: ({ name }) => exists(`/${name}`) && stat(`/${name}`).isFile(),
  popupHidesComposer: true,
  foldMarker: /\[PastedText:\d+(lines|chars)(#\d+)?\]/,
  foldLength: 501,
  // It takes an Enter within 40 ms of a paste for part of the paste, and needs a redraw after that.
  enterDelayMs: 200,
  queuesCommands: false,
  reloadFor: ({ path }) => ({ name: path?.endsWith(".toml") ? "commands" : "skills", args: "reload" }),
  newConversation: ["clear", "new"],
};

function read(rows: Row[], { title }: Screen): Reading {
  const composer = readComposer(rows, title);
  const isHidden = composer?.state === "unrecognized" && composer.isBehindPopup;
  const isWaiting = title.startsWith("✋") || saysItWaits(rows);
  return readDialog(rows, composer !== undefined && !isHidden, isWaiting) ?? composer ?? { state: "unrecognized" };
}
