import { describe } from "vitest";
import { settingsTests } from "./drill.ts";

const keys = (bindings) => ({
  files: { "home/.claude/keybindings.json": { bindings: [{ context: "Chat", bindings }] } },
});
const statusLine = (command, more) => ({ settings: { statusLine: { type: "command", command, ...more } } });

const FACTORS = {
  theme: {
    dark: {},
    light: { settings: { theme: "light" } },
    ansi: { settings: { theme: "dark-ansi" } },
    daltonized: { settings: { theme: "light-daltonized" } },
  },
  renderer: {
    fullscreen: { settings: { tui: "fullscreen" } },
    classic: { settings: { tui: "default" } },
    cursor: { env: { CLAUDE_CODE_ACCESSIBILITY: "1" } },
    // Its approvals take a number, and not Enter alone.
    reader: { settings: { axScreenReader: true }, tool: null },
  },
  motion: {
    usual: {},
    reduced: { settings: { prefersReducedMotion: true, spinnerTipsEnabled: false, showTurnDuration: false } },
    verbs: { settings: { verbose: true, spinnerVerbs: { mode: "replace", verbs: ["on it"] } } },
  },
  editor: { usual: {}, vim: { settings: { editorMode: "vim" } } },
  keys: {
    usual: {},
    "ctrl+j": keys({ enter: "chat:newline", "ctrl+j": "chat:submit" }),
    "meta+enter": keys({ enter: null, "cmd+enter": "chat:submit", "meta+enter": "chat:submit" }),
    chord: keys({ enter: "chat:newline", "ctrl+k ctrl+y": "chat:submit" }),
    queue: keys({ enter: "chat:newline" }),
    unbound: keys({ enter: null }),
  },
  status: {
    none: {},
    plain: statusLine("echo 'main · esc to interrupt'", { hideVimModeIndicator: true }),
    rules: statusLine("printf '──────────\\n❯ main\\n──────────'", { padding: 2 }),
  },
  name: { none: {}, short: { args: ["--name", "auth"] }, long: { args: ["--name", "fix the parser ".repeat(9)] } },
};

describe("claude", async () => {
  const writeCall = (file_path, content) => ({ tool: "Write", input: { file_path, content } });
  await settingsTests("claude", FACTORS, { writeCall });
});
