import { BLANK, type Tui } from "../tui.ts";
import { keysOf } from "./keys.ts";
import { readMenu } from "./menu.ts";
import { read } from "./screen.ts";

export const tui: Tui = {
  read,
  readMenu,
  menuNeedsKeystroke: true,
  keysOf,
  // A paste opens no popup, and only an exact name runs.
  rulesFor: ({ source, argument_hint }) => ({
    confirmsName: false,
    refusesArguments: source === "builtin" && !argument_hint,
  }),
  escapes: { "/": BLANK, "!": BLANK },
  foldMarker: /\[paste#\d+(\+\d+lines|\d+chars)\]/,
  foldLength: 1_001,
  queuesCommands: true,
  reloadFor: () => ({ name: "reload", args: "" }),
  newConversation: ["new"],
};
