import { settingsTests } from "./drill.ts";

const tui = (settings) => ({ files: { "home/.config/opencode/tui.json": settings } });
/** What its command palette switches. */
const toggled = (state) => ({ files: { "home/.local/state/opencode/kv.json": state } });

await settingsTests(
  "opencode",
  {
    theme: {
      usual: {},
      transparent: tui({ theme: "lucent-orng" }),
      system: tui({ theme: "system" }),
      light: { files: { ...tui({ theme: "github" }).files, ...toggled({ theme_mode_lock: "light" }).files } },
    },
    keys: {
      usual: {},
      swapped: tui({ keybinds: { input_submit: "ctrl+j", input_newline: "return" } }),
      leader: tui({ keybinds: { leader: "ctrl+o", input_submit: "<leader>return", input_newline: "return" } }),
      project: { files: { "project/tui.json": { keybinds: { input_submit: { name: "s", ctrl: true } } } } },
    },
    prompt: {
      usual: {},
      small: tui({ prompt: { max_height: 3, max_width: 50 } }),
      wide: tui({ prompt: { max_width: "auto" } }),
    },
    view: {
      usual: {},
      still: toggled({ animations_enabled: false, sidebar: "hide", tips_hidden: true }),
      detailed: toggled({ timestamps: "show", scrollbar_visible: true, paste_summary_enabled: false }),
      mouseless: tui({ mouse: false, diff_style: "stacked" }),
    },
    agent: { build: {}, own: { settings: { default_agent: "docs", agent: { docs: { mode: "primary" } } } } },
    title: { usual: {}, off: { env: { OPENCODE_DISABLE_TERMINAL_TITLE: "1" } } },
    edits: { asked: { settings: { permission: { edit: "ask" } } } },
  },
  {
    writeCall: (filePath, content) => ({ tool: "write", input: { filePath, content } }),
    crash: /Segmentation fault|bun\.report/,
  },
);
