import { describe } from "vitest";
import { settingsTests } from "./drill.ts";

const tui = (settings) => ({ settings: { tui: settings } });
const keys = (keymap) => tui({ keymap });

const FACTORS = {
  // The daemon copies 400 MB into each home. The known set-ups run with it.
  daemon: { none: { args: ["--no-daemon"] } },
  // Codex can run a skill only if its name is of ASCII letters, digits, _, - and :.
  command: { hi: {}, "v1_2-Fix": { command: "v1_2-Fix" } },
  // A terminal that tells its colours gets a shaded band in place of rules.
  terminal: {
    silent: {},
    dark: { tmux: { "window-style": "bg=#101010,fg=#eeeeee" } },
    light: { tmux: { "window-style": "bg=#ffffff,fg=#101010" }, ...tui({ theme: "github" }) },
  },
  motion: { usual: {}, still: tui({ animations: false }), plain: tui({ whimsy: false, effects: { title: false } }) },
  renderer: {
    fullscreen: {},
    inline: { args: ["--no-alt-screen"] },
    scrollback: tui({ fullscreen_transcript: false }),
    raw: tui({ raw_output_mode: true }),
  },
  editor: { usual: {}, vim: tui({ vim_mode_default: true }), direct: tui({ disable_paste_burst: true }) },
  status: {
    usual: {},
    none: tui({ status_line: [] }),
    long: tui({
      status_line: ["model-with-reasoning", "git-branch", "context-remaining", "current-dir", "codex-version"],
      status_line_use_colors: false,
    }),
  },
  title: { usual: {}, none: tui({ terminal_title: [] }) },
  keys: {
    usual: {},
    "ctrl-enter": keys({ composer: { submit: "ctrl-enter" }, editor: { insert_newline: "enter" } }),
    "ctrl-j": keys({ global: { submit: ["ctrl-j"] }, editor: { insert_newline: ["enter"] } }),
    f12: keys({ chat: { interrupt_turn: "f12" } }),
  },
};

describe("codex", async () => {
  await settingsTests("codex", FACTORS, {
    writeCall: (path, text) => ({
      shell: `cat > ${path} <<'END'\n${text}END`,
    }),
  });
});
